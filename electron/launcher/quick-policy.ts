import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { weightCount } from '../policy/network';
import type { Policy } from '../policy/policy';
import { problems } from '../problems/problems';

/** Whittle's own policies are far smaller. */
const MAX_QUICK_BYTES = 16 << 20;

/** Like `loadPolicy`, without the schema library, which is slow to load. Anything doubtful is left to `loadPolicy` to explain. */
export async function loadPolicyQuickly(folder: string): Promise<Policy> {
  return readIfSound(path.join(folder, 'policy.json')) ?? (await import('../policy/policy-file')).loadPolicy(folder);
}

function readIfSound(file: string): Policy | undefined {
  try {
    if (statSync(file).size > MAX_QUICK_BYTES) return undefined;
    const stored = JSON.parse(readFileSync(file, 'utf8')) as Policy & { version: number };
    const { version, problem, features, inputs, network: { sizes, weights } } = stored;
    const sound = version === 1 && Object.hasOwn(problems, problem)
      && features.every(({ shape }) => Array.isArray(shape))
      && inputs.every(({ feature, shape, gain, mean, spread }) => (
        (feature in features || feature === features.length) && (shape === 'log' || shape === 'tanh') && [gain, mean, spread].every(Number.isFinite) && spread > 0
      ))
      && sizes[0] === inputs.length && sizes.at(-1) === 1 && weights.length === weightCount(sizes) && weights.every(Number.isFinite);
    return sound ? { ...stored, network: { sizes, weights: Float32Array.from(weights) } } : undefined;
  } catch {
    return undefined;
  }
}
