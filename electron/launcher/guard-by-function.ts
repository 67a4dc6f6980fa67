// The guard of a policy whose cost is by function. Quiet trials find the best way to compile, which then runs for real.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { sum } from '../../shared/statistics';
import { COUNTING_FLAGS } from '../compiler/instruction-counts';
import { remarkFlags, splitRemarks } from '../compiler/remarks';
import { chooseVariants, variantsOf } from '../policy/choices';
import type { Decider } from '../policy/decider';
import { costReaderOf, type Problem } from '../rollouts/problem';
import { type Exit, wasInterrupted } from './compiler-process';
import { note, noteFailure } from './notes';
import type { Tuned } from './tuned';

/** Without a policy, LLVM's own advisor answers. */
export type Compile = (policy: Decider | undefined, quiet: boolean, flags?: string[]) => Promise<Exit>;

export async function compileBest(
  given: Decider | Tuned,
  problem: Problem,
  compile: Compile,
  scratch: string,
): Promise<Exit> {
  const remarks = path.join(scratch, 'costs.yaml');
  const counting = 'estimate' in given ? COUNTING_FLAGS : [];
  const { remarksPass, functionCosts } = costReaderOf(problem, counting);
  const exits: Exit[] = [];
  async function trial(policy: Decider | undefined, flags: string[] = []): Promise<Map<string, number> | undefined> {
    if (exits.some(wasInterrupted)) return undefined;
    rmSync(remarks, { force: true });
    const exit = await compile(policy, true, [...flags, ...counting, ...remarkFlags(remarksPass, remarks)]);
    exits.push(exit);
    return exit.failure ? undefined : functionCosts!(splitRemarks(readFileSync(remarks)));
  }

  async function best(plainCost: number): Promise<{ policy?: Decider; flags?: string[] } | undefined> {
    if ('network' in given) {
      const costs = [];
      for (const variant of variantsOf(given)) costs.push(await trial(variant));
      const chosen = chooseVariants(given, costs);
      return chosen && chosen.cost <= plainCost ? chosen : undefined;
    }
    // The run counted this very code, and a count outranks an estimate.
    if ('estimate' in given && given.estimate === plainCost) return given;
    if ('estimate' in given)
      note(
        'this code or its profile has changed since the policy was tuned. Profile and train again to keep the gain.',
      );
    const way = 'estimate' in given ? given : { policy: given, flags: [] };
    const costs = await trial(way.policy, way.flags);
    return costs && sum(costs.values()) <= plainCost ? way : undefined;
  }

  const plain = await trial(undefined);
  const way = plain && (await best(sum(plain.values())));
  const [interrupted, failed] = [exits.find(wasInterrupted), exits.find(({ failure }) => failure)];
  if (interrupted) return interrupted;
  if (plain && !way && failed) noteFailure(failed);
  return compile(way?.policy, false, way?.flags);
}
