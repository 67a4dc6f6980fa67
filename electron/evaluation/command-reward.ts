import { cp, mkdir, mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { UserError } from '../../shared/errors';
import { compare, type Comparison } from '../../shared/reward';
import type { CommandFailure, CommandOutcome, RewardCommand } from '../../shared/reward-command';
import type { RunConfig } from '../../shared/run-config';
import { shellQuote } from '../../shared/shell-quote';
import { DESCRIPTION_FILE } from '../corpus/description';
import { writeJson } from '../files';
import type { Workers } from '../rollouts/workers';
import { costCalls, directoryOf } from './cost-command';
import { measureCostsTask } from './cost-task';

interface Named {
  corpus: number;
  name: string;
}

/** Writes a module's object file, and tells whether clang succeeded. */
export type CompileTo<Module> = (module: Module, objectFile: string) => Promise<boolean>;

export interface CommandRewardHost<Module> {
  config: Pick<RunConfig, 'corpora' | 'jobs'>;
  workers: Workers;
  compilePlain: CompileTo<Module>;
  onFailure?: (failure: CommandFailure & { reproducer: string }) => void;
}

/** Compiles a whole subset into a folder, and lets the user's command say what it costs. */
export class CommandReward<Module extends Named> {
  private baseline?: Promise<number[]>;
  /** One more than the commands, so that the next folder is compiled while a command runs. */
  private readonly folders: LimitFunction;
  private readonly commands: LimitFunction;
  private readonly failures = pLimit(1);

  constructor(
    private readonly settings: RewardCommand,
    private readonly modules: Module[],
    private readonly host: CommandRewardHost<Module>,
  ) {
    this.folders = pLimit(settings.parallel + 1);
    this.commands = pLimit(settings.parallel);
  }

  /** The costs under LLVM's heuristic. Without them there is no reward, so a failure here throws. */
  baselineCosts(): Promise<number[]> {
    return (this.baseline ??= this.measure(this.host.compilePlain).then((outcome) => {
      if (!outcome)
        throw new UserError(
          'A module does not compile, so the reward command cannot be run. Take it out of the subset.',
        );
      if (!outcome.ok) {
        throw new UserError(
          `The reward command failed on LLVM's own code: ${outcome.reason}. Correct it and try again.\n${outcome.stderr}`.trim(),
        );
      }
      if (outcome.costs.every((cost) => cost > 0)) return outcome.costs;
      throw new UserError(
        `The reward command gave LLVM's own code a cost of ${outcome.costs.join(', ')}. ` +
          'A reward is the share of that cost saved, so make it print one above zero.',
      );
    }));
  }

  /** Each trace against its own baseline. Undefined when clang or the command failed, which voids the evaluation. */
  async compare(compileTo: CompileTo<Module>, onlyTrace?: number): Promise<Comparison[] | undefined> {
    const baseline = await this.baselineCosts();
    const outcome = await this.measure(compileTo, onlyTrace);
    return outcome?.ok ? outcome.costs.map((cost, trace) => compare(baseline[onlyTrace ?? trace], cost)) : undefined;
  }

  private measure(compileTo: CompileTo<Module>, onlyTrace?: number): Promise<CommandOutcome | undefined> {
    const { settings, modules } = this;
    const { config, workers } = this.host;
    const nameOf = ({ corpus, name }: Named): string => (config.corpora.length > 1 ? `${corpus}/${name}` : name);
    return this.folders(async () => {
      const folder = await mkdtemp(path.join(workers.scratch, 'objects-'));
      await writeJson(path.join(folder, DESCRIPTION_FILE), { modules: modules.map(nameOf) });
      const compiled = await Promise.all(
        modules.map(async (module) => {
          const objectFile = path.join(folder, `${nameOf(module)}.bc.o`);
          await mkdir(path.dirname(objectFile), { recursive: true });
          return compileTo(module, objectFile);
        }),
      );
      const request = {
        calls: costCalls({ settings, folder, threads: config.jobs }).filter(
          (_, trace) => trace === (onlyTrace ?? trace),
        ),
        cwd: directoryOf(settings),
        timeoutSeconds: settings.timeoutSeconds,
      };
      const outcome = compiled.every(Boolean)
        ? await this.commands(() => workers.compute(measureCostsTask, request))
        : undefined;
      if (outcome && !outcome.ok) await this.failures(() => this.report(outcome, folder));
      await rm(folder, { recursive: true, force: true });
      return outcome;
    });
  }

  /** Keeps the objects of the latest failure. */
  private async report({ reason, stderr }: CommandFailure, folder: string): Promise<void> {
    const { settings } = this;
    const { config, workers, onFailure } = this.host;
    if (!onFailure) return;
    const kept = path.join(workers.settings.reproducerFolder, 'objects');
    await rm(kept, { recursive: true, force: true });
    await cp(folder, kept, { recursive: true });
    const calls = costCalls({ settings, folder: kept, threads: config.jobs });
    onFailure({ reason, stderr, reproducer: [['cd', directoryOf(settings)], ...calls].map(shellQuote).join(' && ') });
  }
}
