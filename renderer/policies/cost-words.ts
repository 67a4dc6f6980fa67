import { countsBytes, type ProblemName } from '../../shared/problems/registry';
import { formatCount, formatNumber } from '../ui/format';

/** How the screens name and show what a problem's policy saves. */
export interface CostWords {
  saved: string;
  /** The sum over the modules, and what that is. */
  total: string;
  totalHelp: string;
  linked: string;
  unit: string;
  format: (cost: number) => string;
}

export const BYTES: CostWords = {
  saved: 'Bytes saved', total: 'Objects', totalHelp: 'The sum of the object files.', linked: 'Linked, estimated', unit: 'bytes', format: formatCount,
};
const SPILL_COST: CostWords = {
  saved: 'Spill cost saved',
  total: 'Spill cost',
  totalHelp: "Spills, reloads and copies, by LLVM's weights. It is a proxy for run time.",
  linked: 'Linked bytes, estimated',
  unit: 'spill cost (a proxy)',
  format: formatNumber,
};

export function costWords(problem: ProblemName): CostWords {
  return countsBytes(problem) ? BYTES : SPILL_COST;
}
