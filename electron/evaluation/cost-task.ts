import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { CommandOutcome } from '../../shared/reward-command';
import { shellQuote } from '../../shared/shell-quote';
import { sum } from '../../shared/statistics';
import { attempt } from '../compiler/subprocess';
import { watched } from '../rollouts/workspace';

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const OUTPUT_KEPT = 20_000;

/** The sum of the lines that are numbers. Undefined when there is none. */
export function costIn(stdout: string): number | undefined {
  const numbers = stripVTControlCharacters(stdout)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => NUMBER.test(line))
    .map(Number);
  return numbers.length > 0 && Number.isFinite(sum(numbers)) ? sum(numbers) : undefined;
}

/** Runs in a worker thread, whose scratch folder lets the watchdog end the command with the run. */
async function measureCosts(
  { calls, cwd, timeoutSeconds }: { calls: string[][]; cwd: string; timeoutSeconds: number },
  scratch: string,
): Promise<CommandOutcome> {
  if (!existsSync(cwd)) return { ok: false, reason: `its working folder ${cwd} does not exist`, stderr: '' };
  const costs: number[] = [];
  for (const [program, ...args] of calls) {
    const { stdout, stderr, failure } = await watched(scratch, (watch) =>
      attempt(program, args, { ...watch, cwd, timeoutSeconds }),
    );
    const cost = costIn(stdout);
    if (failure || cost === undefined) {
      const printed = stdout.trim() ? `, but "${stdout.trim().slice(0, 200)}"` : '';
      const reason = `${shellQuote([program])} ${failure ?? `printed no line that is just a number${printed}`}`;
      return { ok: false, reason, stderr: stderr.slice(-OUTPUT_KEPT) };
    }
    costs.push(cost);
  }
  return { ok: true, costs };
}

export const measureCostsTask = { name: 'measureCosts', run: measureCosts };
