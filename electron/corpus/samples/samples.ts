import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import type { CallContext } from '../../../shared/call';
import type { ExtractionReport, OptLevel, SampleName } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import type { Compiler } from '../../compiler/toolchain';
import { ifPresent, readJson, writeJson } from '../../files';
import { distPath, homePath } from '../../paths';
import { DESCRIPTION_FILE, readDescription } from '../description';
import type { Candidate } from '../extract/candidate';
import { recompile } from '../extract/recompile';
import { staged } from '../extract/staging';
import { writeCorpus } from '../extract/write-corpus';
import catalogue from './catalogue.json';
import { CHECK_HEADERS, recordSample, type SampleBuild, type SampleReport } from './recorded-sample';
import { fetchTarball, type Pin, unpackLibrary } from './tarball';

interface Sample extends Pin {
  title: string;
  summary: string;
  sources: string[];
  ignore: string[];
  flags: string[];
  platformFlags: Partial<Record<NodeJS.Platform, string[]>>;
  /** A recorded sample: a source that comes with Whittle, and the sample whose sources it is linked with. */
  program?: { main: string; library: SampleName };
}

export const SAMPLES: Record<SampleName, Sample> = {
  ...catalogue,
  keys: {
    ...catalogue.leveldb,
    title: 'Keys',
    summary: 'A C++ program on LevelDB, recorded with its real link. Comes with Whittle.',
    sources: [...catalogue.leveldb.sources, 'port/*.cc'],
    program: { main: 'keys.cpp', library: 'leveldb' },
  },
};

const STAMP_FILE = 'sample.json';
const FOR_SIZE: OptLevel = 'Oz';
const stampSchema = z.object({
  version: z.literal(1),
  sample: z.string(),
  package: z.string(),
  compiler: z.string(),
  optLevel: z.string().default(FOR_SIZE),
});

export interface SampleRequest {
  name: SampleName;
  out: string;
  compiler: Compiler;
  jobs?: number;
  optLevel?: OptLevel;
}

/** Where the window keeps a sample. Bitcode suits the compiler that made it, so each version has its own. */
export function sampleFolder(name: SampleName, compiler: Compiler, optLevel = FOR_SIZE): string {
  return homePath('samples', `clang-${compiler.version}`, optLevel === FOR_SIZE ? name : `${name}-${optLevel}`);
}

export async function isBuilt({ name, out, compiler, optLevel = FOR_SIZE }: SampleRequest): Promise<boolean> {
  if (!existsSync(path.join(out, DESCRIPTION_FILE))) return false;
  const stamp = await ifPresent(readJson(path.join(out, STAMP_FILE), stampSchema));
  return stamp?.package === SAMPLES[name].package && stamp.compiler === compiler.version && stamp.optLevel === optLevel;
}

/** Compiles a sample's sources into `out`, unless it is there already. The sources and licences stay in `out/source`. */
export async function buildSample(request: SampleRequest, context: CallContext): Promise<ExtractionReport> {
  const { name, compiler, jobs, optLevel = FOR_SIZE } = request;
  const root = path.resolve(request.out);
  if (await isBuilt(request))
    return { root, modules: (await readDescription(root)).modules.length, skipped: [], warnings: [] };

  const sample = SAMPLES[name];
  const report = await staged(root, async (folder) => {
    context.report({ activity: `Fetching ${sample.title}`, done: 0, total: 1 });
    // clang cannot read inside a packaged app, so shipped sources are unpacked like fetched ones.
    const tarball =
      (await ifPresent(readFile(distPath('samples', `${sample.program?.library ?? name}.tar.gz`)))) ??
      (await fetchTarball(sample, context.signal));
    const directory = path.join(folder, 'source');
    const isSource = picomatch(sample.sources, { ignore: sample.ignore });
    const files = (await unpackLibrary(tarball, sample, directory)).filter((file) => isSource(file));

    const flags = [
      ...sample.flags,
      ...(sample.platformFlags[process.platform] ?? []),
      `-${optLevel}`,
      '-ffile-compilation-dir=.',
    ];
    const bytesOf = (file: string): number => statSync(path.join(directory, file)).size;
    files.sort((a, b) => bytesOf(b) - bytesOf(a));
    const build = {
      folder,
      directory,
      files,
      flags,
      compiler,
      jobs,
      activity: `Compiling ${sample.title}`,
      ...context,
    };
    const written = await (sample.program ? recordSample(build, sample.program.main) : extractSample(build));
    const stamp = { version: 1, sample: name, package: sample.package, compiler: compiler.version, optLevel };
    await writeJson(path.join(folder, STAMP_FILE), stamp);
    return written;
  });
  return { root, ...report };
}

async function extractSample({ folder, directory, files, flags, ...rest }: SampleBuild): Promise<SampleReport> {
  const settings = { ...rest, extraFlags: [] };
  const candidates = files.map((file): Candidate => ({
    name: `${file}.o`,
    writeBitcode: (stem, warn) =>
      recompile(
        { args: [...flags, file], directory, source: path.join(directory, file) },
        `${stem}.bc`,
        settings,
        warn,
      ),
  }));
  const written = await writeCorpus(folder, { candidates, skipped: [] }, { ...settings, probe: false });
  const [first] = written.skipped;
  if (first) throw new UserError(`${first.name}: ${first.reason}\n${CHECK_HEADERS}`);
  return written;
}
