import { readFileSync } from 'node:fs';
import path from 'node:path';
import { sum } from '../../shared/statistics';
import { readObject } from '../compiler/objects/read-object';
import { remarkFlags, splitRemarks } from '../compiler/remarks';
import { isWorseObject } from '../evaluation/guard-rule';
import type { Problem } from '../rollouts/problem';

export type Side = 'advised' | 'plain';

/** Compares the outputs of the two compiles of one command. */
export interface Judge {
  /** The `-cc1` flags that a compile needs in order to be judged. */
  flags?(side: Side): string[];
  /** Throws when an output cannot be measured. */
  isWorse(advised: Buffer, plain: Buffer): boolean;
}

/** A judge may keep files in `scratch`. `links` says that the outputs are programs, whose size needs no estimate. */
export function judgeOf(
  measure: string,
  { functionCosts, remarksPass }: Problem,
  scratch: string,
  links: boolean,
): Judge {
  if (functionCosts) {
    const remarks = (side: Side): string => path.join(scratch, `${side}.yaml`);
    const cost = (side: Side): number => sum(functionCosts(splitRemarks(readFileSync(remarks(side)))).values());
    return {
      flags: (side) => remarkFlags(remarksPass, remarks(side)),
      isWorse: () => cost('advised') > cost('plain'),
    };
  }
  return {
    isWorse(...outputs) {
      const [advised, plain] = outputs.map(readObject);
      return links ? advised.text > plain.text : isWorseObject(measure, advised, plain);
    },
  };
}
