// Records real programs, and links each again from its corpus alone.
// --only ninja,lua  --lto none,thin,full  --keep FOLDER (for the sources, the builds and the corpora)
import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { readObject } from '../../electron/compiler/objects/read-object';
import { loadPrograms } from '../../electron/corpus/program';
import type { Lto } from '../../shared/corpus';
import { replayProgram } from '../support/replay';
import { tempFolder } from '../support/temp';
import { buildProgram, fetchSources, recorder, runWorkload } from './programs/build';
import { PROGRAMS } from './programs/programs';
import type { Table } from './table';

export default async function recordPrograms(args: string[]): Promise<Table> {
  const {
    only,
    lto: modes = 'none,thin,full',
    keep,
  } = parseArgs({
    args,
    options: { only: { type: 'string' }, lto: { type: 'string' }, keep: { type: 'string' } },
  }).values;
  const top = path.resolve(keep ?? tempFolder());
  const rows = [];
  for (const lto of modes.split(',') as Lto[]) {
    for (const program of PROGRAMS.filter(({ name }) => only?.split(',').includes(name) ?? true)) {
      const sources = await fetchSources(program, keep && path.join(top, 'src'));
      const [corpus, out] = [top, path.join(top, 'build')].map((folder) => path.join(folder, `${program.name}-${lto}`));
      await rm(corpus, { recursive: true, force: true });
      const startedAt = performance.now();
      const executable = await buildProgram(program, { sources, out, lto, launcher: recorder(corpus) });
      const seconds = (performance.now() - startedAt) / 1000;
      const [recorded] = await loadPrograms(corpus);
      const replay = await replayProgram(recorded);
      const [own, again] = [
        await runWorkload(program, executable, sources),
        await runWorkload(program, replay.file, sources),
      ];
      rows.push({
        Program: program.name,
        LTO: lto,
        Modules: recorded.modules.length,
        text: readObject(readFileSync(executable)).text,
        'text, replayed': replay.text,
        'Same output': own.output === again.output ? 'yes' : 'NO',
        'Recorded build (s)': seconds.toFixed(1),
        'Replayed compiles (s)': replay.compileSeconds.toFixed(1),
        'Replayed link (s)': replay.linkSeconds.toFixed(2),
        'Workload (s)': own.seconds.toFixed(1),
      });
      console.error(JSON.stringify(rows.at(-1)));
    }
  }
  return { title: 'Real programs, as built and as replayed from their recordings', rows };
}
