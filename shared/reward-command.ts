import * as z from 'zod';
import { UserError } from './errors';

/** Stands for the folder of objects in a command's words. A command without it gets the folder as its last word. */
export const FOLDER_PLACEHOLDER = '{folder}';

const word = z
  .string()
  .max(10_000)
  .regex(/^[^\0]*$/, 'a word of a command cannot hold a NUL');
const file = word.min(1);

/** A program that gives the cost of a whole compiled subset. */
export const rewardCommandSchema = z.strictObject({
  command: z
    .array(word, 'give the program and its arguments as a list, such as ["node", "cost.js"]: no shell runs it')
    .min(1)
    .max(1000)
    .refine(([program]) => program !== '', 'name a program'),
  /** Where it runs. In a config file it is relative to that file, and the file's folder when absent. */
  directory: file.optional(),
  /** With these, the command is called as `basic_block_trace_model` is, once a trace. */
  traces: z
    .array(z.strictObject({ trace: file, functionIndex: file }))
    .min(1)
    .max(1000)
    .optional(),
  timeoutSeconds: z.number().positive().max(86_400).default(600),
  /** How many copies may run at once. More than one suits a tool that counts rather than times. */
  parallel: z.int().min(1).max(1024).default(1),
});
export type RewardCommand = z.infer<typeof rewardCommandSchema>;

export interface CommandFailure {
  reason: string;
  stderr: string;
}

/** One cost a trace, or a single one. */
export type CommandOutcome = { ok: true; costs: number[] } | ({ ok: false } & CommandFailure);

export function checkRewardCommand({
  rewardCommand,
  sampler,
}: {
  rewardCommand?: RewardCommand;
  sampler: string;
}): void {
  if (rewardCommand && sampler !== 'whole') {
    throw new UserError(
      `A reward command costs a whole subset, but the sampler is "${sampler}". Choose the sampler "whole".`,
    );
  }
}
