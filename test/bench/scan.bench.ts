// `whittle corpus scan` against a bare Node script, as whole processes on a warm file cache.
// The large corpus is ten links to the small one, so that both fit in the cache. `--distinct` gives it 2.4 GB of files of
// its own, which takes minutes. `--smoke` uses a hundredth of the modules.
import { spawnSync } from 'node:child_process';
import {
  closeSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import path from 'node:path';
import { Random } from '../../shared/random';
import { quantile } from '../../shared/statistics';
import { CLI } from '../support/cli';
import { leveldbCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

const ROUNDS = 3;
const MODULES_A_FOLDER = 50;
const BARE_SCRIPT = `
  const fs = require('node:fs');
  const root = process.argv[1];
  for (const name of JSON.parse(fs.readFileSync(root + '/corpus_description.json', 'utf8')).modules) {
    fs.readFileSync(root + '/' + name + '.cmd', 'utf8');
    fs.statSync(root + '/' + name + '.bc');
  }`;

/** Each module has a real command with its own file name and folder's flags, and real bitcode's first bytes before a hole. */
async function makeCorpus(count: number): Promise<string> {
  const model = path.join(await leveldbCorpus(), 'db/builder.cc.o');
  const command = readFileSync(`${model}.cmd`, 'utf8');
  const header = readFileSync(`${model}.bc`).subarray(0, 512);
  const random = new Random('sizes');
  const root = tempFolder();
  const modules = Array.from({ length: count }, (_, index) => {
    const part = Math.floor(index / MODULES_A_FOLDER);
    const name = `part${part}/file${index}.cc.o`;
    if (index % MODULES_A_FOLDER === 0) mkdirSync(path.join(root, `part${part}`));
    const defines = `-D\0PART_${part}\0`.repeat(1 + (part % 4));
    writeFileSync(
      path.join(root, `${name}.cmd`),
      command.replace('builder.cc', `file${index}.cc`).replace('-D\0', `${defines}-D\0`),
    );
    const bitcode = openSync(path.join(root, `${name}.bc`), 'w');
    writeSync(bitcode, header);
    ftruncateSync(bitcode, 4096 + 4 * random.below(50_000));
    closeSync(bitcode);
    return name;
  });
  writeFileSync(path.join(root, 'corpus_description.json'), JSON.stringify({ has_thinlto: false, modules }));
  return root;
}

function tenLinksTo(corpus: string): string {
  const root = tempFolder();
  const names = JSON.parse(readFileSync(path.join(corpus, 'corpus_description.json'), 'utf8')).modules as string[];
  const modules = Array.from({ length: 10 }, (_, copy) => {
    symlinkSync(corpus, path.join(root, `copy${copy}`));
    return names.map((name) => `copy${copy}/${name}`);
  });
  writeFileSync(
    path.join(root, 'corpus_description.json'),
    JSON.stringify({ has_thinlto: false, modules: modules.flat() }),
  );
  return root;
}

function seconds(args: string[], expected = ''): number {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status !== 0 || !stdout.includes(expected)) throw new Error(`The scan went wrong:\n${stdout}${stderr}`);
  return (performance.now() - start) / 1000;
}

function measure(root: string, count: number) {
  const round = () => ({
    bare: seconds(['-e', BARE_SCRIPT, root]),
    scan: seconds([CLI, 'corpus', 'scan', root], `${count.toLocaleString('en')} usable modules`),
  });
  // The first finds and probes clang, which later ones remember.
  const rounds = Array.from({ length: ROUNDS + 1 }, round).slice(1);
  return {
    count,
    bare: quantile(
      rounds.map(({ bare }) => bare),
      0.5,
    ),
    scan: quantile(
      rounds.map(({ scan }) => scan),
      0.5,
    ),
  };
}

export default async function scan(flags: string[]): Promise<Table> {
  const count = flags.includes('--smoke') ? 300 : 30_000;
  const distinct = flags.includes('--distinct');
  const root = await makeCorpus(count);
  const small = measure(root, count);
  const large = measure(distinct ? await makeCorpus(10 * count) : tenLinksTo(root), 10 * count);
  return {
    title: `Scanning a corpus: medians of ${ROUNDS} rounds. The targets are 3× the bare script, and 12× for ten times the modules.`,
    rows: [small, large].map((size) => ({
      Modules: size === large && !distinct ? `${size.count}, as ten links to the above` : size.count,
      'Bare script (s)': size.bare.toFixed(2),
      'whittle corpus scan (s)': size.scan.toFixed(2),
      'Over the bare script': `${(size.scan / size.bare).toFixed(2)}×`,
      'Over the smaller scan': size === large ? `${(large.scan / small.scan).toFixed(1)}×` : '',
    })),
  };
}
