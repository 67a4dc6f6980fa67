import { UserError } from '../../../shared/errors';
import type { StepMetrics } from '../../../shared/metrics';
import { ifPresent, readText, writeWhole } from '../../files';
import type { Policy } from '../../policy/policy';
import type { Standing } from '../failure-tracker';
import type { RunFolder } from './run-folder';

export interface BestCheckpoint {
  step: number;
  reward: number;
  /** The ids of the modules that it failed on, and of those that it was judged without. Where absent, it is measured again. */
  failed?: string[];
  leftOut?: string[];
}

/** `RUN/state.json`. Writing it is what finishes a step: a resumed run drops whatever came after. */
export interface SavedState extends Partial<Standing> {
  step: number;
  policy: Policy;
  learner: unknown;
  best: BestCheckpoint;
  /** Whether this step's policy has been measured and saved. */
  isCheckpoint: boolean;
  /** The smallest size of each module so far, by its id. */
  smallest: Record<string, number>;
  /** The step's line of metrics.jsonl, to restore it if it is torn. */
  metrics?: StepMetrics;
}

const VERSION = 1;

export function saveState(run: RunFolder, state: SavedState): Promise<void> {
  const encode = (_key: string, value: unknown): unknown =>
    value instanceof Float32Array
      ? { float32: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64') }
      : value;
  return writeWhole(run.file('state.json'), JSON.stringify({ version: VERSION, ...state }, encode));
}

export async function loadState(run: RunFolder): Promise<SavedState | undefined> {
  const file = run.file('state.json');
  const text = await ifPresent(readText(file));
  if (text === undefined) return undefined;
  const decode = (_key: string, value: { float32?: unknown } | null): unknown =>
    typeof value?.float32 === 'string'
      ? new Float32Array(Uint8Array.from(Buffer.from(value.float32, 'base64')).buffer)
      : value;
  try {
    // The first release kept the failing steps as `strikes`.
    const { strikes, ...state } = JSON.parse(text, decode) as SavedState & {
      version: number;
      strikes?: Standing['failingSteps'];
    };
    const isWhole = Number.isInteger(state.step + state.best.step) && state.policy.network.weights.length > 0;
    if (state.version === VERSION && isWhole) return { failingSteps: strikes, ...state };
  } catch {
    // Reported below.
  }
  throw new UserError(
    `${file} is damaged, or from a newer Whittle. The checkpoints are intact: go on from one with "--initial-policy".`,
  );
}
