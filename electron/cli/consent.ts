import { createInterface } from 'node:readline/promises';
import { ConsentNeeded, describeRisks, REFUSED } from '../../shared/consent';
import { UserError } from '../../shared/errors';
import { grantConsent } from '../consent';

/** Runs a command again each time that it stops for consent and gets it: from `--trust`, or at a prompt. */
export async function askingConsent(command: () => Promise<unknown>, isTrusted: () => boolean): Promise<void> {
  for (;;) {
    try {
      return void (await command());
    } catch (error) {
      if (!(error instanceof ConsentNeeded) || !(isTrusted() || (process.stdin.isTTY && process.stderr.isTTY)))
        throw error;
      console.error(describeRisks(error.risks));
      if (
        !isTrusted() &&
        !(await confirm('Allow this only if you trust where it came from. Allow it, now and later? [y/N] '))
      ) {
        throw new UserError(REFUSED);
      }
      await grantConsent(error.risks);
    }
  }
}

async function confirm(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  process.stderr.write(question);
  for await (const answer of prompt) {
    prompt.close();
    return /^y(es)?$/i.test(answer.trim());
  }
  return false;
}
