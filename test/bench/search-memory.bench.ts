// The memory of a search on one large program: copies of `keys`, each in a namespace of its own, and not folded.
// --copies 10  --steps 2
import path from 'node:path';
import { parseArgs } from 'node:util';
import { tempFolder } from '../support/temp';
import { clangFor, compileProgram, fetchSources, recorder } from './programs/build';
import { PROGRAMS } from './programs/programs';
import type { Table } from './table';
import { coldRun, percent } from './training';

export default async function searchMemory(args: string[]): Promise<Table> {
  const { values } = parseArgs({
    args,
    options: { copies: { type: 'string', default: '10' }, steps: { type: 'string', default: '2' } },
  });
  const keys = PROGRAMS.find(({ name }) => name === 'keys')!;
  const [corpus, out] = [path.join(tempFolder(), 'corpus'), tempFolder()];
  const options = { sources: await fetchSources(keys), out, launcher: recorder(corpus) };
  const objects: string[] = [];
  for (let copy = 0; copy < Number(values.copies); copy++) {
    const compileFlags = [`-Dleveldb=leveldb${copy}`, ...(copy > 0 ? [`-Dmain=main${copy}`] : [])];
    objects.push(...(await compileProgram(keys, { ...options, out: path.join(out, String(copy)), compileFlags })));
  }
  const { commands, clang } = await clangFor(keys, options);
  await clang([...commands.link, '-Wl,--icf=none,--no-gc-sections', ...objects, '-o', path.join(out, 'copies')]);

  const config = { corpora: [{ path: corpus }], learner: 'search', steps: Number(values.steps) } as const;
  const { metrics } = await coldRun('copies', config);
  const row = {
    Modules: objects.length,
    Plain: metrics[0].programs_text!,
    Saved: percent(metrics.at(-1)!.programs_reward!),
    'Memory (MB), target 1,000': Math.max(...metrics.map(({ memory_mb }) => memory_mb!)).toFixed(0),
  };
  return { title: `A search of ${values.steps} steps on ${values.copies} copies of keys`, rows: [row] };
}
