import path from 'node:path';
import type { Handlers } from '../../shared/call';
import type { runsCalls } from '../../shared/calls/runs';
import { learnerSettingsOf } from '../../shared/run-config';
import { packRun } from '../library/bundle/pack';
import { unpackRun } from '../library/bundle/unpack';
import { folderName } from '../library/create-run';
import { readDetail } from '../library/detail';
import type { RunLibrary } from '../library/library';
import { readColumns } from '../library/metric-columns';
import { findRun, openRun, runsFolder } from '../library/registry';
import { relocateCorpus } from '../library/relocate';
import { reportOn } from '../library/report/report';
import { scoresIn } from '../library/report/score';
import { listTrash } from '../library/trash';
import { workloadOf } from '../library/workload';
import { expandHome } from '../paths';
import { learnerOf, searcherOf } from '../problems/learner-registry';
import { withDefaultStart, withProfileDefaults } from '../training/corpus-defaults';
import { checkedConfig, describeLearners } from '../training/folder/config-schema';
import { checkTestProjects } from '../training/test-projects';
import { tryRewardCommand } from '../training/try-command';

export function runsHandlers(library: RunLibrary): Handlers<typeof runsCalls> {
  return {
    'runs.list': () => library.list(),
    'runs.detail': async ({ id }) => readDetail(await openRun(id)),
    'runs.metrics': async ({ id, names, after }) => readColumns(await findRun(id), names, after),
    'runs.report': async ({ ids, ...options }) => {
      const runs = await Promise.all(ids.map(openRun));
      // A sweep's scores lie beside its runs.
      const scores = await Promise.all([...new Set(runs.map(({ root }) => path.dirname(root)))].map(scoresIn));
      return reportOn(runs, options, scores.flat());
    },
    'runs.add': (run) => library.add(run.path),
    'runs.bundle': async ({ id, file }, context) => packRun(await openRun(id), expandHome(file), context),
    async 'runs.unbundle'({ file }, context) {
      const root = path.join(runsFolder(), folderName(path.parse(file).name));
      const unpacked = await unpackRun(expandHome(file), root, context);
      return { ...unpacked, id: await library.add(root) };
    },
    'runs.relocate': async ({ id, from, to }) => void (await relocateCorpus(await openRun(id), expandHome(to), from)),
    'runs.cores': () => library.cores,
    'runs.workload': ({ corpora, clang }, context) => workloadOf(corpora, context, clang),
    'runs.learners': describeLearners,
    'runs.compilesAModule': ({ runs }) =>
      runs.map((settings) => {
        const config = checkedConfig({ ...settings, corpora: [{ path: '.' }] });
        return searcherOf(config) ? 0 : learnerOf(config).compilesAModule(learnerSettingsOf(config));
      }),
    'runs.tryCommand': tryRewardCommand,
    async 'runs.launch'({ name, config }) {
      const checked = checkedConfig(await withDefaultStart(withProfileDefaults(config)));
      await checkTestProjects(checked);
      return library.launch({ name, config: checked });
    },
    async 'runs.enqueue'({ name, corpora, runs }) {
      const checked = runs.map((run) => ({
        name: run.name,
        config: checkedConfig(withProfileDefaults({ ...run.settings, corpora })),
      }));
      // The runs of a sweep share their corpora.
      await checkTestProjects(checked[0].config);
      return library.enqueue(name, checked);
    },
    'runs.pause': ({ id }) => library.pause(id),
    'runs.resume': ({ id }) => library.resume(id),
    'runs.stop': ({ id }) => library.stop(id),
    'runs.label': ({ id, ...labels }) => library.label(id, labels),
    'runs.remove': ({ ids }) => library.remove(ids),
    'runs.restore': ({ ids }) => library.restore(ids),
    'runs.trash': listTrash,
    'runs.putBack': ({ folders }) => library.putBack(folders),
    'runs.erase': ({ folders }) => library.erase(folders),
  };
}
