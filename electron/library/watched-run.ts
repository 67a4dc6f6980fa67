import { stat } from 'node:fs/promises';
import path from 'node:path';
import { describeGaps } from '../../shared/coverage';
import { messageOf, UserError } from '../../shared/errors';
import type { MetricName } from '../../shared/metrics';
import type { Cost } from '../../shared/problems/problem-info';
import { costOf, DEFAULT_PROBLEM } from '../../shared/problems/registry';
import type { RunConfig } from '../../shared/run-config';
import {
  type DamagedRun,
  MAX_NAME_LENGTH,
  type MetricValues,
  type RunSummary,
  type Score,
  scoreOfTotals,
} from '../../shared/run-summary';
import { notesOn, savedOn, type TestProject } from '../../shared/test-projects';
import { hash } from '../file-identity';
import { ifPresent } from '../files';
import { inTurn } from '../in-turn';
import { readLabels, type StoredLabels, writeLabels } from '../training/folder/labels';
import { RunFolder } from '../training/folder/run-folder';
import { decisiveSettings } from './decisive-settings';
import { readColumns, readLastValues } from './metric-columns';
import type { RunPlace } from './registry';

type Scores = Pick<RunSummary, 'best' | 'latest' | 'last' | 'metricsBytes'>;

/** A run as the library last saw it. Looking again reads only the files that have changed. */
export class WatchedRun {
  readonly folder: RunFolder;
  summary?: RunSummary;
  damage?: DamagedRun;
  private scores: Scores = { last: {}, metricsBytes: 0 };
  private metricsFault?: string;
  private firstLabels?: StoredLabels;
  private readonly readings = new Map<string, { stamp: string; value: unknown }>();

  constructor(
    readonly place: RunPlace,
    private readonly pickColour: () => string,
  ) {
    this.folder = new RunFolder(place.root);
  }

  get colour(): string | undefined {
    return this.summary?.colour ?? this.firstLabels?.colour;
  }

  /** Reads all but the metrics, and tells whether anything changed. */
  look(): Promise<boolean> {
    return inTurn(`look ${this.place.id}`, async () => {
      const before = JSON.stringify([this.summary, this.damage]);
      try {
        this.summary = await this.summarize();
        this.damage = undefined;
      } catch (error) {
        const { id, root, external } = this.place;
        this.summary = undefined;
        this.damage = { id, root, external, cause: messageOf(error) };
      }
      return JSON.stringify([this.summary, this.damage]) !== before;
    });
  }

  /** Reads the metrics for the next `look`, and tells whether they changed. The first sight of a long run takes a while. */
  async score(): Promise<boolean> {
    const { scores, metricsFault } = this;
    try {
      const { chosenOn = 'validation', status } = this.summary ?? {};
      this.scores = await this.ifChanged(
        'metrics.jsonl',
        (bytes) => this.readScores(bytes),
        `${chosenOn} ${status?.bestStep}`,
      );
      this.metricsFault = undefined;
    } catch (error) {
      this.metricsFault = messageOf(error);
    }
    return this.scores !== scores || this.metricsFault !== metricsFault;
  }

  /** A run from the command line has no labels until the library gives it some. */
  async labels(): Promise<StoredLabels> {
    const stored = await this.ifChanged('labels.json', () => readLabels(this.place.root));
    if (stored) return stored;
    if (!this.firstLabels) {
      const name = path.basename(this.place.root).slice(0, MAX_NAME_LENGTH);
      this.firstLabels = { version: 1, name, notes: '', colour: this.pickColour() };
      // A read-only run is listed all the same.
      await writeLabels(this.place.root, this.firstLabels).catch(() => undefined);
    }
    return this.firstLabels;
  }

  private async summarize(): Promise<RunSummary> {
    const { id, root, external, fault } = this.place;
    if (fault ?? this.metricsFault) throw new UserError(fault ?? this.metricsFault);
    if (!(await ifPresent(stat(root))))
      throw new UserError('Its folder has been moved or deleted. Open it from its new place.');
    const fromConfig = await this.ifChanged('config.json', async () =>
      summaryOfConfig(await this.folder.config(), root),
    );
    const status = await ifPresent(this.folder.status());
    if (!status) throw new UserError(`${root} has no status.json. Restore it from a copy of the run.`);
    const { name, notes, colour, sweep } = await this.labels();
    return {
      id,
      root,
      external,
      name,
      notes,
      colour,
      sweep,
      status,
      ...fromConfig,
      ...this.scores,
      pending: status.state === 'running' || status.state === 'queued' ? await this.folder.pendingRequest() : undefined,
      chosenOn: await this.ifChanged('setup.json', async () => (await this.folder.setup())?.chosenOn ?? 'validation'),
      ...(await this.ifChanged('result.json', async () => {
        const result = await this.folder.result();
        const cost = costOf(fromConfig.settings);
        return {
          test: result?.splits.test && scoreOfTotals(result.splits.test, cost),
          projects: result?.testProjects && scoreOfProjects(result.testProjects, cost),
        };
      })),
    };
  }

  private async readScores(metricsBytes: number): Promise<Scores> {
    const last = await readLastValues(this.place);
    if (this.summary?.chosenOn === 'programs') {
      const { programs_reward: best } = await this.valuesAtBest(['programs_reward']);
      return { best: scoreOfPrograms(best), latest: scoreOfPrograms(last.programs_reward), last, metricsBytes };
    }
    if (this.summary?.settings.profiled) {
      const { executed_reward: best } = await this.valuesAtBest(['executed_reward']);
      const scoreOf = (total = NaN): Score | undefined => (Number.isNaN(total) ? undefined : { total });
      return { best: scoreOf(best), latest: scoreOf(last.executed_reward), last, metricsBytes };
    }
    const split = this.summary?.chosenOn === 'train' && last.validation_linked === undefined ? 'train' : 'validation';
    const { problem = DEFAULT_PROBLEM, rewardCommand } = this.summary?.settings ?? {};
    const [linked, total]: MetricName[] = [`${split}_linked`, rewardCommand ? 'command_reward' : `${split}_total`];
    const failed: MetricName = `${split}_failed`;
    const scoreOf = (values: MetricValues): Score | undefined => {
      const saved = values[total] ?? NaN;
      if (Number.isNaN(saved)) return undefined;
      const gaps = describeGaps({ failed: values[failed] || 0, leftOut: values.validation_left_out || 0 }) || undefined;
      return rewardCommand
        ? { total: saved, byCommand: true }
        : { linked: costOf({ problem }).byFunction ? undefined : values[linked], total: saved, gaps };
    };
    const best = scoreOf(await this.valuesAtBest([linked, total, failed, 'validation_left_out']));
    return { best, latest: scoreOf(last), last, metricsBytes };
  }

  private async valuesAtBest(names: MetricName[]): Promise<MetricValues> {
    const { columns } = await readColumns(this.place, ['step', ...names]);
    const row = columns.step?.indexOf(this.summary?.status.bestStep ?? NaN) ?? -1;
    return Object.fromEntries(names.map((name) => [name, columns[name]?.[row]]));
  }

  private async ifChanged<T>(name: string, read: (bytes: number) => Promise<T>, context = ''): Promise<T> {
    const file = await ifPresent(stat(this.folder.file(name)));
    const stamp = `${file?.ino} ${file?.size} ${file?.mtimeMs} ${context}`;
    const known = this.readings.get(name);
    if (known?.stamp === stamp) return known.value as T;
    const value = await read(file?.size ?? 0);
    this.readings.set(name, { stamp, value });
    return value;
  }
}

function scoreOfPrograms(linked = NaN): Score | undefined {
  return Number.isNaN(linked) ? undefined : { linked, byPrograms: true };
}

function scoreOfProjects(projects: TestProject[], cost: Cost): Score {
  const { linked, total } = savedOn(projects);
  return {
    linked: cost.byFunction ? undefined : linked,
    total,
    gaps: notesOn(projects).join(' ') || undefined,
  };
}

function summaryOfConfig(config: RunConfig, root: string): Pick<RunSummary, 'settings' | 'corpora' | 'groupKey'> {
  const { corpora, ...settings } = config;
  return {
    settings,
    corpora: corpora.map((corpus) => ({ path: corpus.path, subsetSize: corpus.subset?.length })),
    groupKey: hash(JSON.stringify(decisiveSettings(config, root)), 12),
  };
}
