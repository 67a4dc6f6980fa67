import path from 'node:path';
import { execa } from 'execa';
import { RunFolder } from '../../../../electron/training/folder/run-folder';
import { readBestPlan } from '../../../../electron/training/search/search-files';
import { whittleOk } from '../../../support/cli';
import { tempFolder } from '../../../support/temp';
import { project } from '../../corpus/record/project';

export const SOURCES = {
  'main.c': `int printf(const char *, ...); int price(int, int); int total(int); int fixed(void);
    int main(int argc, char **argv) {
      for (int i = 0; i < 5; i++) printf("%d %d %d %d %d %d\\n", price(i, argc), total(i), fixed(), i * argc, i + 9, argv[0] != 0);
      return 0;
    }`,
  // \`price\` folds to a constant in \`fixed\`, and is dear to copy into \`total\`. \`tax\` is worth inlining for its unwind record.
  'area.c': `int rand(void);
    int price(int n, int k) { int sum = k; for (int i = 0; i < n; i++) sum += i * i % 7 + sum / 3 - (sum ^ i) % 5; return sum; }
    int fixed(void) { return price(2, 1) + price(3, 4) + price(1, 8); }
    static int tax(int x) { return x + rand() % 1 + x / 5; }
    int total(int n) { return tax(price(n, n)) * tax(price(n + 1, 3)); }`,
};

export const SIZE = '-Oz -ffunction-sections -fdata-sections';
export const LLD = '-fuse-ld=lld -Wl,--gc-sections -Wl,--icf=all';

export function script(lto = '', link = LLD, flagsFor = (_unit: string) => '') {
  return [
    ...['main', 'area'].map((name) => `cc ${SIZE} ${lto} ${flagsFor(`modules/${name}.o`)} -c ${name}.c -o ${name}.o`),
    `cc ${SIZE} ${lto} ${link} ${flagsFor('programs/shop')} main.o area.o -o shop`,
  ].join('\n');
}

/** A recorded build of a tiny program. */
export async function shop(commands = script(), files: Record<string, string> = {}) {
  const made = project({ ...SOURCES, ...files });
  await made.record(commands);
  const run = async (program = 'shop') => (await execa(path.join(made.cwd, program))).stdout;
  return { ...made, run };
}

export async function search(corpus: string, ...flags: string[]) {
  const run = new RunFolder(path.join(tempFolder(), 'run'));
  await whittleOk(['train', '--corpus', corpus, '--learner', 'search', '--out', run.root, ...flags]);
  return { run, ...(await readBestPlan(run))! };
}

export async function exported(run: RunFolder, plan = path.join(tempFolder(), 'le plan é')) {
  await whittleOk(['export', run.root, '--out', plan]);
  return plan;
}
