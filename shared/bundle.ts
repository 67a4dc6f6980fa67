/** Of a bundle once it is unpacked. */
export const BUNDLE_LIMITS = { gibibytes: 4, files: 500_000 };

export interface BundleOutcome {
  /** The bundle that was written, or the run that was unpacked. */
  path: string;
  /** What will not work on the other machine as it did on the first, in sentences. */
  notes: string[];
}
