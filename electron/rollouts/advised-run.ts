import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { AdvisorChannel } from '../compiler/advisor-channel';
import type { ProcessOptions, ProcessOutcome } from '../compiler/subprocess';
import type { Policy } from '../policy/policy';
import { problems } from '../problems/problems';
import { startActing } from './actor';

/** Runs one compiler command, whatever its arguments, with the policy deciding greedily. An abort kills it and throws. */
export async function runWithPolicy(
  policy: Policy, program: string, argumentsWith: (advisorFlags: string[]) => string[], options: ProcessOptions = {},
): Promise<ProcessOutcome & { decisions: number }> {
  const scratch = await mkdtemp(path.join(tmpdir(), 'whittle-'));
  try {
    const channel = await AdvisorChannel.create(scratch);
    const args = argumentsWith(problems[policy.problem].advisorFlags(channel.base));
    const logits: number[] = [];
    const outcome = await channel.serve(({ features }) => startActing({ kind: 'greedy', policy }, features, logits), program, args, options);
    return { ...outcome, decisions: logits.length };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
