import { UserError } from '../../shared/errors';
import type { TensorSpec } from '../compiler/tensor-spec';
import type { Policy } from './policy';

/** The same policy, reading observations laid out as a compiler's `offered` features. Like LLVM, it ignores extra ones. */
export function bindToFeatures(policy: Policy, offered: TensorSpec[]): Policy {
  const wanted = policy.features.map(describe);
  const available = offered.map(describe);
  requireFeatures(wanted, available);
  // A row's last-column flag comes after the features.
  const moved = [...wanted.map((feature) => available.indexOf(feature)), offered.length];
  const move = <Reader extends { feature: number }>(reader: Reader): Reader => ({
    ...reader,
    feature: moved[reader.feature],
  });
  const deferral = policy.deferral && { ranges: policy.deferral.ranges.map(move), rule: move(policy.deferral.rule) };
  return { ...policy, features: offered, inputs: policy.inputs.map(move), ...(deferral && { deferral }) };
}

/** Each list describes its features, as the message will. */
export function requireFeatures(wanted: string[], available: string[]): void {
  const missing = wanted.filter((feature) => !available.includes(feature));
  if (missing.length === 0) return;
  const extra = available.filter((feature) => !wanted.includes(feature));
  throw new UserError(
    [
      'The policy and the compiler have different features.',
      `  Only the policy has: ${missing.join(', ')}`,
      `  Only the compiler has: ${extra.join(', ') || 'none'}`,
      'Use the clang that the policy was trained with, or train a policy with this one.',
    ].join('\n'),
  );
}

function describe({ name, type, shape }: TensorSpec): string {
  return `${name} (${type}[${shape.join(',')}])`;
}
