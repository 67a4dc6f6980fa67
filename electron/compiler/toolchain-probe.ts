import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { channelFlags, DEFAULT_PROBLEM } from '../../shared/problems/registry';
import { hash, stampOf } from '../file-identity';
import { ifPresent, readJson, readText, withTempFolder, writeJson } from '../files';
import { homePath } from '../paths';
import { attempt } from './subprocess';

const TIMEOUT_SECONDS = 30;
const ONE_DECISION = 'int callee(int x) { return x + 1; }\nint caller(int x) { return callee(x) * 2; }\n';

const probeSchema = z.object({
  version: z.string().optional(),
  identity: z.string().optional(),
  problem: z.string().optional(),
});
const storedSchema = z.object({ version: z.literal(1), probe: probeSchema });
export type Probe = z.infer<typeof probeSchema>;

/** Finds out by compiling whether a clang has the advisor channel. The answer is kept until the file changes. */
export async function probeCompiler(clang: string): Promise<Probe> {
  const file = homePath('probes', `${hash(`${stampOf(clang)} ${clang}`)}.json`);
  const stored = await readJson(file, storedSchema).catch(() => undefined);
  if (stored) return stored.probe;

  const { probe, isLasting } = await runProbe(clang);
  // A data folder that cannot be written only makes the next probe slower.
  if (isLasting) await writeJson(file, { version: 1, probe }).catch(() => undefined);
  return probe;
}

async function runProbe(clang: string): Promise<{ probe: Probe; isLasting: boolean }> {
  const banner = await attempt(clang, ['--version'], { timeoutSeconds: TIMEOUT_SECONDS });
  const version = /clang version (\d+(?:\.\d+)*)/.exec(banner.stdout)?.[1];
  if (!version) {
    return {
      probe: { problem: banner.failure ? `it ${banner.failure} when asked for its version` : 'it is not clang' },
      isLasting: false,
    };
  }

  return withTempFolder('probe', async (scratch) => {
    const base = path.join(scratch, 'channel');
    // A regular file of zeros answers "do not inline", so the probe needs no host at the other end.
    await writeFile(`${base}.in`, new Uint8Array(64));
    const flags = channelFlags(DEFAULT_PROBLEM, base);
    const { failure, stderr } = await attempt(clang, ['-Oz', '-c', '-x', 'c', '-', '-o', `${base}.o`, ...flags], {
      input: ONE_DECISION,
      timeoutSeconds: TIMEOUT_SECONDS,
    });
    const questions = (await ifPresent(readText(`${base}.out`))) ?? '';
    if (!failure && questions.includes('"observation"')) {
      return { probe: { version, identity: await identityOf(clang, banner.stdout) }, isLasting: true };
    }
    if (!failure || stderr.includes('Unknown command line argument')) {
      return { probe: { version, problem: 'it has no advisor channel' }, isLasting: true };
    }
    return { probe: { version, problem: `a test compile ${failure}: ${stderr.split('\n')[0]}` }, isLasting: false };
  });
}

/** The same for one build of clang wherever it is installed. */
async function identityOf(clang: string, banner: string): Promise<string> {
  const digest = createHash('sha256').update(banner.split('\n').slice(0, 2).join('\n'));
  await pipeline(createReadStream(clang), digest, { end: false });
  return digest.digest('hex').slice(0, 32);
}
