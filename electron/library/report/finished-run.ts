import path from 'node:path';
import { notesOnMoved } from '../../../shared/hold-out';
import { rolloutsOf } from '../../../shared/metrics';
import { unknownAncestors } from '../../../shared/model-card';
import { costOf } from '../../../shared/problems/registry';
import type { ReportOptions } from '../../../shared/report/report';
import { searcherOf } from '../../problems/learner-registry';
import type { RunFolder } from '../../training/folder/run-folder';
import { readBestPlan } from '../../training/search/search-files';
import { decisiveSettings, type FlatSettings } from '../decisive-settings';
import { figuresOf, type RunFigure } from './figures';

export interface FinishedRun {
  folder: string;
  /** A score may have none, and then stands beside every seed. */
  seed?: number;
  settings: FlatSettings;
  figures: RunFigure[];
  /** Unknown for a score. */
  compiles?: number;
  seconds?: number;
  usedCache: boolean;
  /** It was stopped short of its steps. */
  endedEarly: boolean;
}

/** Undefined while the run has no result. */
export async function readFinishedRun(run: RunFolder, options: ReportOptions): Promise<FinishedRun | undefined> {
  const [config, status] = [await run.config(), await run.status()];
  if (status.state !== 'finished') return undefined;
  const measured = searcherOf(config) ? (await readBestPlan(run))?.report : await run.result();
  if (!measured) return undefined;
  const [setup, last] = [await run.setup(), (await run.metrics()).at(-1)];
  const doubts = notesOnMoved(config.trainOn);
  if (config.initialPolicy !== undefined && !setup?.knowsAncestors)
    doubts.push(unknownAncestors(path.basename(config.initialPolicy)));
  return {
    folder: run.root,
    seed: config.seed,
    settings: {
      ...decisiveSettings({ ...config, clang: undefined }, run.root),
      clang: setup?.compiler.version,
      whittle: setup?.whittle,
    },
    figures: figuresOf(measured, costOf(config), options).map((figure) =>
      figure.holdOut === 'test' ? { ...figure, notes: [...figure.notes, ...doubts] } : figure,
    ),
    compiles: rolloutsOf(last ?? status),
    seconds: (last ?? status).seconds,
    usedCache: config.cache,
    endedEarly: !searcherOf(config) && config.minutes === undefined && status.step < (config.steps ?? 0),
  };
}
