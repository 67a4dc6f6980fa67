import { channelFlags } from '../../shared/problems';
import { sum } from '../../shared/statistics';
import { parseSpillCosts } from '../compiler/remarks';
import { MASK_FEATURE } from '../policy/layout';
import { FLOAT_GAIN } from '../policy/scaling';
import type { Problem } from './problem';

/**
 * Wins a tie for the last column, which is the range being allocated: choosing it evicts nothing. Ties are common, since
 * one infinite density turns all the others to 0, so the margin must be wider than the error of a fit.
 */
const TIE_BREAK = 0.15;

/**
 * Density counts a write like a read, though a reload costs four stores and a rematerialized value nothing. These powers of
 * the features were searched for on Brotli, LZ4, Zopfli, LodePNG and the zstd sample's training and validation modules.
 */
const LEAD_POWERS = Object.entries({
  use_def_density: -1,
  weighed_reads_by_max: -0.7,
  hottest_bb_freq_by_max: -0.7,
  nr_rematerializable: 0.3,
  nr_defs_and_uses: -0.2,
  liverange_size: 0.2,
});
const LEAD_LOCAL_POWER = -0.6;

function logShare(share: number): number {
  return Math.log1p(FLOAT_GAIN * share);
}

export const eviction: Problem = {
  decision: { name: 'index_to_evict', port: 0, type: 'int64_t', shape: [1] },
  ignoredFeatures: [MASK_FEATURE],
  // A function's cost is chaotic in its decisions, so minutes of compiles can place a few dozen weights and no more.
  hiddenUnits: [],
  advisorFlags: (base) => channelFlags('eviction', base),
  remarksPass: 'regalloc',
  functionCosts: parseSpillCosts,
  // The legal column of the lowest density. The channel does not tell what LLVM's default would do.
  teacher: { logit: (feature, isLastColumn) => (isLastColumn ? TIE_BREAK : 0) - logShare(feature('use_def_density')) },
  lead: {
    logit: (feature, isLastColumn) => (isLastColumn ? 2 * TIE_BREAK : 0) + LEAD_LOCAL_POWER * Math.log1p(feature('is_local'))
      + sum(LEAD_POWERS.map(([name, power]) => power * logShare(feature(name)))),
  },
};
