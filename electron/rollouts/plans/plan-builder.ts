import { mkdirSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { sum } from '../../../shared/statistics';
import type { CallLog } from '../../compiler/call-log';
import type { FunctionSize } from '../../compiler/objects/summary';
import { linkOf, type Program, type ProgramModule } from '../../corpus/program';
import { contentHash, hash, stampOf } from '../../file-identity';
import { type Plan, type Tuning, UNTUNED } from '../../policy/plan/plan';
import { ENTRY_SUFFIX } from '../cache';
import type { RolloutResult } from '../job';
import type { Workers } from '../workers';
import { type Linked, type LinkJob, linkPlannedTask } from './link-task';
import { type ModuleSurvey, surveyTask } from './survey-task';

export interface BuiltModule {
  /** Its output for the link. */
  file: string;
  text: number;
  functions: Map<string, FunctionSize>;
  calls: CallLog;
}

/** Only a library that another program needs is kept in its `file`. */
type BuiltProgram = Linked & { file: string };

/** The recorded programs as a plan makes them. */
export interface Build {
  /** Of the programs together. */
  text: number;
  programs: Map<string, Linked>;
  modules: Map<string, BuiltModule>;
}

/** A compile or a link that failed. `unit` is the name of its module or program. */
export class BuildFailure extends UserError {
  constructor(
    readonly unit: string,
    readonly reason: string,
    readonly stderr = '',
    readonly reproducer = '',
  ) {
    super(`${unit}: ${reason}\n${stderr}`.trim());
  }
}

export interface BuildListener {
  onQueued?: () => void;
  onCompiled?: (result: RolloutResult) => void;
}

/** Builds the recorded programs under one plan after another. It compiles and links only what differs from a recent build. */
export class PlanBuilder {
  readonly modules: ProgramModule[];
  private readonly compiles = new Map<string, Promise<BuiltModule>>();
  private readonly links = new Map<string, Promise<BuiltProgram>>();
  private readonly used = new WeakMap<Build, string[]>();
  private readonly folder: string;
  private builds = 0;

  constructor(
    readonly programs: readonly Program[],
    private readonly workers: Workers,
    private readonly listener: BuildListener = {},
  ) {
    this.modules = [...new Map(programs.flatMap(({ compiles }) => Object.entries(compiles))).values()];
    this.folder = path.join(workers.scratch, 'objects');
    mkdirSync(this.folder, { recursive: true });
  }

  /** By module name. */
  async survey(): Promise<Map<string, ModuleSurvey>> {
    const clang = this.workers.settings.compiler.path;
    const surveys = this.modules.map(({ bitcode }) => this.workers.compute(surveyTask, { clang, bitcode }));
    return new Map((await Promise.all(surveys)).map((survey, at) => [this.modules[at].name, survey]));
  }

  /** Without a plan, the plain build. Throws a `BuildFailure`, once all that it started has ended. */
  async build(plan?: Plan): Promise<Build> {
    const [ofModule, ofProgram] = [plan?.modules, plan?.programs].map(
      (units = []) => new Map(units.map(({ name, tuning }) => [name, tuning])),
    );
    // Builds end one after another, so that a search that is cut short has some that are whole.
    const turn = this.builds++;
    const keys: string[] = [];
    const once = <T>(
      known: Map<string, Promise<T>>,
      identity: unknown,
      make: (key: string) => Promise<T>,
    ): Promise<T> => {
      const key = hash(JSON.stringify(identity));
      keys.push(key);
      if (!known.has(key)) known.set(key, make(key));
      return known.get(key)!;
    };

    const modules = await allOf(this.modules, (module) => {
      const tuning = ofModule.get(module.name) ?? UNTUNED;
      return once(this.compiles, [module.name, tuning], (key) => this.compile(module, tuning, key, turn));
    });
    const link = async (program: Program): Promise<BuiltProgram> => {
      const tuning = ofProgram.get(program.name) ?? UNTUNED;
      const libraries = await allOf(
        this.programs.filter(({ name }) => linksAgainst(program, name)),
        link,
      );
      const job = {
        link: linkOf(program, (name) => modules.get(name)!.file, { libraryOf: (name) => libraries.get(name)?.file }),
        tuning,
        isLto: program.lto !== 'none',
        keepsBytes: this.programs.some((other) => linksAgainst(other, program.name)),
      };
      const system = [program.linker.path, ...program.systemFiles].map(stampOf);
      const identity = JSON.stringify([system, job], (field, value: string) =>
        field === 'file' ? contentHash(value) : value,
      );
      return once(this.links, identity, (key) => this.link(program, job, key));
    };
    const programs = await allOf(this.programs, link);
    const build = { text: sum([...programs.values()].map(({ text }) => text)), programs, modules };
    this.used.set(build, keys);
    return build;
  }

  /** Forgets every object and link but those of these builds. No build may be under way. */
  async keepOnly(...builds: Build[]): Promise<void> {
    const kept = new Set(builds.flatMap((build) => this.used.get(build) ?? []));
    for (const known of [this.compiles, this.links]) {
      for (const key of [...known.keys()].filter((each) => !kept.has(each))) {
        known.delete(key);
        await rm(path.join(this.folder, key), { force: true });
      }
    }
  }

  private async compile(module: ProgramModule, tuning: Tuning, key: string, turn: number): Promise<BuiltModule> {
    this.listener.onQueued?.();
    const result = await this.workers.rollout(
      module,
      { kind: 'tuned', tuning },
      { priority: -turn - 1 / module.bitcodeBytes },
    );
    this.listener.onCompiled?.(result);
    if (!result.ok) throw new BuildFailure(module.name, result.reason, result.stderr, result.reproducer);
    const { bytes, calls } = result.output!;
    const file = path.join(this.folder, key);
    await writeFile(file, bytes);
    return { file, text: result.object.text, functions: result.object.functions, calls };
  }

  private async link(program: Program, job: Omit<LinkJob, 'timeoutSeconds'>, key: string): Promise<BuiltProgram> {
    const { cacheFolder, timeoutSeconds } = this.workers.settings;
    const linked = await this.workers.compute(linkPlannedTask, {
      ...job,
      // Under LTO, a link does the work of all its compiles.
      timeoutSeconds: timeoutSeconds * Math.max(1, Math.sqrt(program.modules.length)),
      cacheFile: cacheFolder && path.join(cacheFolder, 'links', key + ENTRY_SUFFIX),
    });
    if ('failure' in linked) {
      const [reason, ...rest] = linked.failure.split('\n');
      throw new BuildFailure(program.name, reason, rest.join('\n'));
    }
    const file = path.join(this.folder, key);
    if (linked.bytes) await writeFile(file, linked.bytes);
    return { ...linked, bytes: undefined, file };
  }
}

/** A program exports the symbols that its libraries name, so its size follows theirs. */
function linksAgainst({ libraries }: Program, name: string): boolean {
  return Object.values(libraries).includes(name);
}

/** By name. It waits for all, so that a failure leaves nothing running. */
async function allOf<Unit extends { name: string }, T>(
  units: readonly Unit[],
  make: (unit: Unit) => Promise<T>,
): Promise<Map<string, T>> {
  const making = units.map(make);
  await Promise.allSettled(making);
  return new Map((await Promise.all(making)).map((made, at) => [units[at].name, made]));
}
