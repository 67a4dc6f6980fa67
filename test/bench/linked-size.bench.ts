// The linked estimate against lld's executables, on LevelDB. `--policy DIR` takes that policy in place of training one.
import path from 'node:path';
import { linkedSize } from '../../electron/compiler/linked-size';
import type { ObjectSummary } from '../../electron/compiler/objects/summary';
import type { CorpusModule } from '../../electron/corpus/module';
import { scanCorpus } from '../../electron/corpus/scan';
import { loadPolicy } from '../../electron/policy/policy-file';
import type { Actor } from '../../electron/rollouts/actor';
import { withWorkers } from '../../electron/rollouts/workers';
import { whittleOk } from '../support/cli';
import { leveldbCorpus } from '../support/corpora';
import { LINKS, lldFlags, textAfterLld, textWithLibraries } from '../support/link';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

async function trainedOn(corpus: string): Promise<string> {
  const cwd = tempFolder();
  await whittleOk(['train', '--corpus', corpus, '--out', 'run', '--steps', '2'], { cwd });
  await whittleOk(['export', 'run', '--out', 'policy'], { cwd });
  return path.join(cwd, 'policy');
}

async function build(
  modules: CorpusModule[],
  actor: Actor,
): Promise<{ objects: string[]; summaries: ObjectSummary[] }> {
  const folder = tempFolder();
  const objects = modules.map((_, index) => path.join(folder, `${index}.o`));
  const summaries = await withWorkers({ problem: 'inlining' }, new AbortController().signal, (workers) =>
    Promise.all(
      modules.map(async (module, index) => {
        const result = await workers.rollout(module, actor, { keepObjectAt: objects[index], sizesOnly: true });
        if (!result.ok) throw new Error(result.reason);
        return result.object;
      }),
    ),
  );
  return { objects, summaries };
}

function saving([plain, policy]: number[]): string {
  return `${plain} - ${policy} = ${plain - policy} (${(100 * (1 - policy / plain)).toFixed(2)}%)`;
}

export default async function linkedEstimate(flags: string[]): Promise<Table> {
  const corpus = await leveldbCorpus();
  const policy = await loadPolicy(
    flags.includes('--policy') ? flags[flags.indexOf('--policy') + 1] : await trainedOn(corpus),
  );
  const { modules } = await scanCorpus(corpus);
  const rows = [];
  for (const more of [[], ['-ffunction-sections', '-fdata-sections']]) {
    const flagged = modules.map((module) => ({ ...module, flags: [...module.flags, ...more] }));
    const builds = [await build(flagged, { kind: 'plain' }), await build(flagged, { kind: 'greedy', policy })];
    for (const link of LINKS) {
      rows.push({
        Flags: [...more, ...lldFlags(link)].join(' '),
        Estimate: saving(builds.map(({ summaries }) => linkedSize(summaries, link))),
        'lld, the objects alone': saving(await Promise.all(builds.map(({ objects }) => textAfterLld(objects, link)))),
        'lld, through clang++': saving(
          await Promise.all(builds.map(({ objects }) => textWithLibraries(objects, link))),
        ),
      });
    }
  }
  return { title: "Bytes of text that a policy saves on LevelDB, by Whittle's estimate and in lld's executable", rows };
}
