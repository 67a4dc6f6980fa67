import { field, nameOfRemark } from './remarks';

export const INSTRUCTIONS_PASS = 'asm-printer';
/** Leaves out the blocks that never ran. Whittle alone gives this flag, so it also marks a module whose cost is in instructions. */
const ONLY_EXECUTED = '-fdiagnostics-hotness-threshold=1';
/** The `-cc1` flags that give each remark the count of its block. */
export const COUNTING_FLAGS = ['-fdiagnostics-show-hotness', ONLY_EXECUTED];

const OPCODE_COUNT = /\n {2}- '?INST_.*: +'(\d+)'/g;

export function countsInstructions(flags: readonly string[]): boolean {
  return flags.includes(ONLY_EXECUTED);
}

/**
 * The instructions that each function executes under its profile: those of each machine block, times the block's count.
 * Unlike the allocator's own remarks, these hold rematerialized values, saved registers and the jumps of split edges.
 */
export function parseInstructionCounts(records: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const record of records) {
    if (nameOfRemark(record) !== 'InstructionMix') continue;
    let instructions = 0;
    for (const [, count] of record.matchAll(OPCODE_COUNT)) instructions += Number(count);
    const name = field(record, '\nFunction:') ?? '';
    counts.set(name, (counts.get(name) ?? 0) + instructions * Number(field(record, '\nHotness:') ?? 0));
  }
  return counts;
}

/** The functions that have a block with a higher count than this. */
export function countedAbove(records: readonly string[], limit: number): Set<string> {
  const above = records.filter((record) => Number(field(record, '\nHotness:') ?? 0) > limit);
  return new Set(above.map((record) => field(record, '\nFunction:') ?? ''));
}
