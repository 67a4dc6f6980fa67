import { countOf } from '../../shared/corpus';
import { UserError } from '../../shared/errors';
import { costOf } from '../../shared/problems/registry';
import type { ProgramSize } from '../../shared/program-sizes';
import { compare } from '../../shared/reward';
import { chooseVariants, variantsOf } from '../policy/choices';
import type { Decider } from '../policy/decider';
import { type Actor, greedyActor } from '../rollouts/actor';
import type { Measurement, RolloutOptions } from '../rollouts/job';
import type { Workers } from '../rollouts/workers';
import { isWorseObject } from './guard-rule';
import { compileForLtoTask } from './link-tasks';
import { type BuiltObject, type Linked, LinkFailure, onceEach, Rebuild } from './rebuild';
import { type BuildModule, type BuildProgram, takesPolicy } from './recorded-build';
import { driftNote } from './whole-build';

/** Undefined when clang failed. */
export type CompileModule = (
  module: BuildModule,
  actor: Actor,
  options: RolloutOptions,
) => Promise<Measurement | undefined>;

export interface MeasuredPrograms {
  programs: ProgramSize[];
  programNotes?: string[];
  /** The modules that failed under the policy, and were linked plain. */
  failed: BuildModule[];
}

/** It has no file if it is as it was recorded. */
type Sized = Partial<Linked> & Pick<Linked, 'text'>;
type LinkedOf = (program: BuildProgram) => Promise<Sized>;
type ObjectOf = (module: BuildModule) => Promise<BuiltObject>;

/** Links a recorded build's programs as a rebuild with `whittle cc --policy` would, the launcher's guard included. */
export class ProgramSizes {
  private plainBuild?: Promise<Rebuild>;

  constructor(
    readonly programs: readonly BuildProgram[],
    private readonly workers: Workers,
    private readonly compile: CompileModule,
  ) {}

  /** `measure` is what the policy was trained to lower. Throws a `LinkFailure` if a program does not link with it. */
  async measure(policy: Decider, measure: string): Promise<MeasuredPrograms> {
    const { byFunction } = costOf(policy);
    const failed = new Set<BuildModule>();
    const isAdvised = (module: BuildModule): boolean =>
      takesPolicy(module) && measure !== 'command' && !(byFunction && module.sources > 1);

    const programs = await this.rebuilding((rebuild) => {
      const advised = onceEach(async (module: BuildModule) => {
        if (!isAdvised(module)) return undefined;
        const object = await this.compileIn(rebuild, module, greedyActor(await this.chosenIn(module, policy)));
        if (!object) failed.add(module);
        return object;
      });
      const guarded: ObjectOf = async (module) => {
        const [ours, plain] = await Promise.all([advised(module), this.plainObject(module)]);
        if (!ours || !plain.measurement) return plain;
        const [after, before] = [ours.measurement, plain.measurement];
        return (byFunction ? after.cost > before.cost : isWorseObject(measure, after.object, before.object))
          ? plain
          : ours;
      };
      const linked = onceEach(async (program: BuildProgram): Promise<Sized> => {
        if (!this.canChange(program)) return this.plainProgram(program);
        const own = new Set(byFunction ? [] : program.compiledInLink);
        const linkWith = (objectOf: ObjectOf): Promise<Linked> =>
          rebuild.link(program, (module) => (own.has(module) ? objectOf : guarded)(module), linked);
        // Of a command that both compiles and links, the guard judges the program.
        const plain = await linkWith(this.plainObject);
        if (own.size === 0 || !(await Promise.all([...own].map(advised))).every(Boolean)) return plain;
        const ours = await linkWith(async (module) => (await advised(module))!).catch((error: unknown) => {
          if (error instanceof LinkFailure) return plain;
          throw error;
        });
        return ours.text > plain.text ? plain : ours;
      });
      return linked;
    });
    const notes = [
      ...this.programs.flatMap(({ recorded }, at) => driftNote(recorded, programs[at].baseline)),
      ...this.plainNotes(measure),
      ...failureNotes(failed),
    ];
    return {
      programs,
      programNotes: notes.length > 0 ? notes : undefined,
      failed: [...failed].sort((a, b) => a.id.localeCompare(b.id)),
    };
  }

  /**
   * For exploring, so with no guard: the sizes with the objects that `compileTo` writes for `modules`, and the plain ones of
   * the rest. Undefined when one of them fails, or a link does.
   */
  async explore<Module extends { id: string }>(
    modules: readonly Module[],
    compileTo: (module: Module, objectFile: string) => Promise<boolean>,
  ): Promise<ProgramSize[] | undefined> {
    return this.rebuilding(async (rebuild) => {
      const files = new Map(modules.map(({ id }) => [id, rebuild.newFile()]));
      const compiled = await Promise.all(modules.map((module) => compileTo(module, files.get(module.id)!)));
      if (!compiled.every(Boolean)) throw new LinkFailure('A module did not compile.');
      const objectOf: ObjectOf = async (module) => {
        const file = takesPolicy(module) && files.get(module.id);
        return file ? { file } : this.plainObject(module);
      };
      const linked = onceEach((program: BuildProgram): Promise<Sized> =>
        this.canChange(program) ? rebuild.link(program, objectOf, linked) : this.plainProgram(program),
      );
      return linked;
    }).catch((error: unknown) => {
      if (error instanceof LinkFailure) return undefined;
      throw error;
    });
  }

  private async rebuilding(plan: (rebuild: Rebuild) => LinkedOf | Promise<LinkedOf>): Promise<ProgramSize[]> {
    const rebuild = await Rebuild.start(this.workers);
    try {
      const linked = await plan(rebuild);
      // No file goes while a link may still read it, and a fault of the plain build is told first.
      const [before, after] = await Promise.all(
        [this.plainProgram, linked].map((link) => Promise.allSettled(this.programs.map((program) => link(program)))),
      );
      const [baselines, texts] = [before, after].map((results) =>
        results.map((result) => {
          if (result.status === 'rejected') throw result.reason;
          return result.value.text;
        }),
      );
      return this.programs.map(({ name }, at) => ({ name, ...compare(baselines[at], texts[at]) }));
    } finally {
      await rebuild.remove();
    }
  }

  /** As the launcher chooses among a policy's alternatives. */
  private async chosenIn(module: BuildModule, policy: Decider): Promise<Decider> {
    if (!('network' in policy) || !policy.alternatives) return policy;
    const trials = variantsOf(policy).map((variant) => this.compile(module, greedyActor(variant), { sizesOnly: true }));
    const costs = (await Promise.all(trials)).map((trial) => trial?.functionCosts);
    return chooseVariants(policy, costs)?.policy ?? policy;
  }

  private canChange({ modules, libraries }: BuildProgram): boolean {
    return modules.some(takesPolicy) || libraries.some((library) => this.canChange(library));
  }

  /** A link that no policy can change is not run, since under LTO it is most of the build. */
  private readonly plainProgram: LinkedOf = onceEach(async (program: BuildProgram) => {
    if (!this.canChange(program)) return { text: program.recorded.recordedText };
    const rebuild = await (this.plainBuild ??= Rebuild.start(this.workers));
    return rebuild.link(program, this.plainObject, this.plainProgram).catch((error: unknown) => {
      throw error instanceof LinkFailure ? new UserError(`${error.message}\nRecord the build again.`) : error;
    });
  });

  private readonly plainObject: ObjectOf = onceEach(async (module: BuildModule) => {
    const rebuild = await (this.plainBuild ??= Rebuild.start(this.workers));
    if (!takesPolicy(module)) {
      const file = rebuild.newFile();
      const args = [...module.flags, '-x', 'ir', module.bitcode, '-o', file];
      await this.workers.compute(compileForLtoTask, { clang: this.workers.settings.compiler.path, args });
      return { file };
    }
    const object = await this.compileIn(rebuild, module, { kind: 'plain' });
    if (object) return object;
    throw new UserError(
      `${module.name} does not compile, so the programs that hold it cannot be linked. ` +
        `Name the build's compiler with --clang, which was ${module.clang}, or record the build again.`,
    );
  });

  private async compileIn(
    rebuild: Rebuild,
    module: BuildModule,
    actor: Actor,
  ): Promise<Required<BuiltObject> | undefined> {
    const file = rebuild.newFile();
    const result = await this.compile(module, actor, { keepObjectAt: file, cacheObject: true, sizesOnly: true });
    return result && { file, measurement: { object: result.object, cost: result.cost } };
  }

  private plainNotes(measure: string): string[] {
    if (measure === 'command')
      return ['The guard cannot judge a policy that was trained for a reward command, so a rebuild is plain.'];
    const withLto = this.programs.filter(({ modules }) => !modules.every(takesPolicy));
    return withLto.length > 0 ? [ltoNote(withLto)] : [];
  }
}

export function ltoNote([first, ...others]: readonly BuildProgram[]): string {
  return (
    `${first.name}${others.length > 0 ? ` and ${countOf(others.length, 'other program')} have` : ' has'} modules built with -flto. ` +
    '"whittle cc --policy" compiles those the plain way, so a network saves nothing in them. Tune them with the search learner.'
  );
}

function failureNotes(failed: ReadonlySet<BuildModule>): string[] {
  const names = [...failed].map(({ name }) => name).sort();
  return names.length > 0
    ? [
        `The policy failed on ${countOf(names.length, 'module')}, such as ${names[0]}. The links took the plain objects of those.`,
      ]
    : [];
}
