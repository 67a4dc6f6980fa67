import { indexIn } from '../../shared/index-in';

/** What the inliner did with each call that it could see into. It is packed, since a C++ module has thousands. */
export interface CallLog {
  names: string[];
  /** Three numbers a call: its callee and its caller among `names`, and its cost. A caller that took it in is complemented. */
  calls: Int32Array;
  /** The site of each inlined call, a line each. */
  sites: string;
}

export interface LoggedCall {
  callee: string;
  caller: string;
  /** In the inliner's units, of which an instruction has 5. */
  cost: number;
  /** Only a call that was inlined has it. */
  site?: string;
}

/** Have clang and the linker print the inliner's remarks. They change no decision beside `-inline-cost-full`. */
export const COMPILE_LOG_FLAGS = ['-Rpass=^inline$', '-Rpass-missed=^inline$', '-fno-caret-diagnostics'];
export const LINK_LOG_FLAGS = ['-plugin-opt=-pass-remarks=^inline$', '-plugin-opt=-pass-remarks-missed=^inline$'];

/** The cost of a call that had to be inlined. */
export const MANDATORY = -(2 ** 31);
const REMARK =
  /'([^']+)' (not )?inlined into '([^']+)' (?:with|because too costly to inline) \(cost=([-\w]+)(?:.* at callsite ([^;]*);)?/;

export function readCallLog(printed: string): CallLog {
  const names = new Map<string, number>();
  const calls: number[] = [];
  const sites: string[] = [];
  // The inliner may meet a call again, and the remark's own line tells such a one from a second call.
  for (const line of new Set(printed.split('\n'))) {
    const [, callee, refused, caller, cost, site = ''] = REMARK.exec(line) ?? [];
    if (!callee) continue;
    const [from, into] = [indexIn(names, callee), indexIn(names, caller)];
    calls.push(from, refused ? into : ~into, cost === 'always' ? MANDATORY : Number(cost));
    if (!refused) sites.push(site);
  }
  // A copy, as each name would otherwise keep all that was printed in memory.
  return { names: structuredClone([...names.keys()]), calls: Int32Array.from(calls), sites: sites.join('\n') };
}

export function* callsIn({ names, calls, sites }: CallLog): Generator<LoggedCall> {
  const lines = sites.split('\n');
  for (let at = 0, inlined = 0; at < calls.length; at += 3) {
    const [callee, into, cost] = [names[calls[at]], calls[at + 1], calls[at + 2]];
    yield into < 0
      ? { callee, caller: names[~into], cost, site: lines[inlined++] }
      : { callee, caller: names[into], cost };
  }
}

/** What a program printed, less its remarks. */
export function withoutRemarks(printed: string): string {
  return printed.replace(/^.*' (not )?inlined into '.*\n?/gm, '');
}
