// A large split is measured on a sample. Its size goes by bytes and not by the clock, so that it is the same on any machine.
import { DEFAULT_MINUTES, type RunConfig } from './run-config';
import type { Split } from './run-records';

/** Starting clang takes about as long as compiling this much bitcode. */
const START_BYTES = 12_000;
const MEGABYTES_IN_A_MINUTE = 1.5;
/** A validation is repeated at every checkpoint, so it gets less. */
const SHARES: Record<Split, number> = { train: 1, validation: 2 / 3, test: 1 };
export const FEWEST_MEASURED = 8;
/** The most that the warm start takes from the sample of training modules. */
export const WARM_START_MODULES = 32;

/** Roughly proportional to the time of a compile. */
export function workOf({ bitcodeBytes }: { bitcodeBytes: number }): number {
  return START_BYTES + bitcodeBytes;
}

export function sampleMegabytesOf({
  sampleMegabytes,
  minutes = DEFAULT_MINUTES,
}: Pick<RunConfig, 'sampleMegabytes' | 'minutes'>): number {
  return sampleMegabytes ?? Number((MEGABYTES_IN_A_MINUTE * Math.sqrt(Math.max(1, minutes))).toFixed(1));
}

/** In the unit of `workOf`. */
export function workAllowed(split: Split, settings: Pick<RunConfig, 'sampleMegabytes' | 'minutes'>): number {
  return SHARES[split] * sampleMegabytesOf(settings) * 1e6;
}
