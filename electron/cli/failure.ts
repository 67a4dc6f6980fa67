import { messageOf } from '../../shared/errors';

/** A message and a non-zero exit. `WHITTLE_DEBUG=1` adds the stack. */
export function reportFailure(error: unknown): void {
  console.error(process.env.WHITTLE_DEBUG ? error : `whittle: ${messageOf(error)}`);
  process.exitCode = 1;
}
