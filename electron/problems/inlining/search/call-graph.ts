import { callsIn, type LoggedCall } from '../../../compiler/call-log';
import type { SearchSpace } from '../../../learners/searcher';
import type { KeptCall } from '../../../policy/plan/plan';
import { append, type LinkedFunction, linkedFunctions, sourceName } from '../../../rollouts/plans/function-sizes';
import type { Build } from '../../../rollouts/plans/plan-builder';

/** Deeper chains of wrappers are not followed. */
const MAX_DEPTH = 12;

/** Where each function's code and calls ended up in one build. */
export class CallGraph {
  readonly functions: Map<string, LinkedFunction>;
  /** By callee, as are the next two. */
  readonly inlined = new Map<string, LoggedCall[]>();
  /** How many calls each function of the program still makes. */
  readonly remaining = new Map<string, Map<string, number>>();
  /** The calls that the inliner refused, wherever they ended up. */
  readonly refused = new Map<string, LoggedCall[]>();
  private readonly holders = new Map<string, Set<string>>();

  constructor(
    readonly build: Build,
    { programs }: SearchSpace,
  ) {
    this.functions = linkedFunctions(build, programs);
    const logs = [
      ...[...build.modules].map(([module, { calls, text }]) => ({ module, calls, isLast: text > 0 })),
      ...[...build.programs.values()].map(({ calls }) => ({ module: undefined, calls, isLast: true })),
    ];
    const seen = new Set<string>();
    for (const { module, calls, isLast } of logs) {
      for (const call of callsIn({ ...calls, names: calls.names.map(sourceName) })) {
        const { callee, caller, site } = call;
        const kept = this.functions.get(caller);
        // Many modules compile a copy of an inline function, and the linker takes one.
        if (kept?.owner !== undefined && kept.owner !== module && !kept.isLocal && site === undefined) continue;
        if (site === undefined && kept && isLast) {
          const callers = this.remaining.get(callee) ?? this.remaining.set(callee, new Map()).get(callee)!;
          callers.set(caller, (callers.get(caller) ?? 0) + 1);
        }
        const key = `${callee} ${caller} ${site}`;
        if (seen.size < seen.add(key).size) append(site === undefined ? this.refused : this.inlined, callee, call);
      }
    }
  }

  bytesOf(name: string): number {
    return this.functions.get(name)?.bytes ?? 0;
  }

  /** The functions of the program that hold a copy of this one's code. */
  copiesOf(name: string): ReadonlySet<string> {
    let found = this.holders.get(name);
    if (found) return found;
    this.holders.set(name, (found = new Set()));
    for (const { caller } of this.inlined.get(name) ?? []) {
      if (this.functions.has(caller)) found.add(caller);
      for (const holder of this.copiesOf(caller)) found.add(holder);
    }
    return found;
  }

  /** Those that hold it or call it. */
  usersOf(name: string): string[] {
    return [...this.copiesOf(name), ...(this.remaining.get(name)?.keys() ?? [])];
  }

  /** The functions through which its calls reach the program, and that are themselves inlined everywhere. */
  wrappersOf(name: string): string[] {
    const wrappers = new Set(this.refused.get(name)?.map(({ caller }) => caller));
    for (const wrapper of wrappers) {
      if (this.functions.has(wrapper) || this.copiesOf(wrapper).size === 0) wrappers.delete(wrapper);
      else
        for (const { caller } of this.inlined.get(wrapper) ?? []) if (!this.functions.has(caller)) wrappers.add(caller);
    }
    return [...wrappers];
  }

  /**
   * What keeps an inlined function out of these holders. The inliner meets a call again in each function that its caller
   * goes into, under a longer site, so it must be refused at every one on the way.
   */
  callsToKeep(callee: string, holders: ReadonlySet<string>): KeptCall[] {
    const kept = new Map<string, KeptCall>();
    const follow = (name: string, inner: string[]): void => {
      if (inner.length > MAX_DEPTH) return;
      for (const { caller, site } of this.inlined.get(name) ?? []) {
        if (!site || ![caller, ...this.copiesOf(caller)].some((holder) => holders.has(holder))) continue;
        const chain = [...inner, site];
        kept.set(chain.join(' @ '), { callee, caller, site: chain.join(' @ ') });
        follow(caller, chain);
      }
    };
    follow(callee, []);
    return [...kept.values()];
  }
}
