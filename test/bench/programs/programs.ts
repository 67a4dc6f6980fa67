// Programs of the suite that have a workload, for the benchmarks of a whole executable's size.
import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { type Project, projectNamed } from '../../../electron/corpus/samples/suite';

const HERE = path.resolve('test/bench/programs');

/** About a second of work in an empty folder. Every correct build gives the same text. */
type Workload = (executable: string, cwd: string, sources: string) => Promise<string>;

export interface BenchProgram extends Project {
  /** Nothing may be tuned on a program that is held out: no setting, no prior, no network. */
  heldOut: boolean;
  workload: Workload;
}

async function output(executable: string, args: string[], cwd: string): Promise<string> {
  // astyle finds its files by PWD.
  return (await execa(executable, args, { cwd, env: { PWD: cwd } })).stdout;
}

const WORKLOADS: { name: string; sample?: string; workload: Workload }[] = [
  {
    name: 'ninja',
    async workload(executable, cwd) {
      const edges = Array.from(
        { length: 40_000 },
        (_, at) => `build out/${at}.o: note ${at < 2 ? '' : `out/${at >> 1}.o`}\n  tag = t${at % 97}\n`,
      );
      await writeFile(
        path.join(cwd, 'build.ninja'),
        `rule note\n  command = echo $tag $in > $out\n  description = NOTE $out\n${edges.join('')}`,
      );
      const runs = [
        ['-j1', 'out/39999.o'],
        ['out/39999.o'],
        ['-t', 'commands'],
        ['-t', 'compdb'],
        ['-t', 'query', 'out/77.o'],
        ['-t', 'clean'],
      ];
      let text = '';
      for (const args of runs) text += await output(executable, args, cwd);
      return text.replaceAll(cwd, '.');
    },
  },
  {
    name: 'keys',
    async workload(executable, cwd) {
      let text = '';
      for (const database of ['a', 'b', 'c', 'd', 'e']) text += await output(executable, [database], cwd);
      return text;
    },
  },
  {
    name: 'astyle',
    async workload(executable, cwd, sources) {
      await cp(path.join(sources, 'src'), cwd, { recursive: true });
      const files = (await readdir(cwd)).sort();
      let text = '';
      for (const style of ['google', 'gnu', 'kr']) {
        await output(
          executable,
          ['--options=none', `--style=${style}`, '--pad-oper', '--max-code-length=80', '--suffix=none', ...files],
          cwd,
        );
        for (const file of files) text += await readFile(path.join(cwd, file), 'utf8');
      }
      return text;
    },
  },
  {
    name: 'lua',
    workload: (executable, cwd) => output(executable, [path.join(HERE, 'workload.lua')], cwd),
  },
  {
    name: 'duktape',
    workload: async (executable, cwd) =>
      output(executable, [await readFile(path.join(HERE, 'workload.es5'), 'utf8')], cwd),
  },
  {
    name: 'zstd',
    sample: 'round-trip',
    async workload(executable, cwd, sources) {
      return output(
        executable,
        ['lib/compress/zstd_compress.c', 'lib/zstd.h'].map((file) => path.join(sources, file)),
        cwd,
      );
    },
  },
];

export const PROGRAMS: BenchProgram[] = WORKLOADS.map(({ name, sample = name, workload }) => {
  const project = projectNamed(sample)!;
  return { ...project, name, heldOut: project.split === 'test', workload };
});
