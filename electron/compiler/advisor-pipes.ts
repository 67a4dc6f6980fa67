import { constants, openSync, readSync, writeSync } from 'node:fs';
import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import path from 'node:path';
import { type Advisor, AdvisorProtocol } from './advisor-protocol';
import { run } from './subprocess';

const CHUNK_BYTES = 1 << 16;

/** Makes the pair of named pipes that clang asks its questions through, one compile at a time. Gives their `base`. */
export async function makePipes(folder: string): Promise<string> {
  const base = path.join(folder, 'advisor');
  await run('mkfifo', [`${base}.in`, `${base}.out`]);
  return base;
}

/**
 * Answers on the named pipes `base.in` and `base.out` for as long as `compile` runs. `compile` must kill its compiler when
 * its signal aborts, which it does when the advisor throws. That error is then rethrown.
 */
export async function servePipes<Outcome extends { failure?: string }>(
  base: string,
  advisor: Advisor,
  compile: (signal: AbortSignal) => Promise<Outcome>,
): Promise<Outcome> {
  // Opened read-write, so that neither open waits for a clang that may never ask, and clang never reads an EOF, on which it spins.
  const flags = constants.O_RDWR | constants.O_NONBLOCK;
  const replies = openSync(`${base}.in`, flags);
  const questions = openSync(`${base}.out`, flags);
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const broken = new AbortController();
  const protocol = new AdvisorProtocol(
    advisor,
    // An answer may come after clang has died, when the descriptor's number is another file's.
    (reply) => repliesOwner.destroyed || writeSync(replies, reply),
    (error) => broken.abort(error),
  );
  const receive = (length: number): boolean => {
    try {
      if (!broken.signal.aborted) protocol.receive(chunk.subarray(0, length));
    } catch (error) {
      broken.abort(error);
    }
    return true;
  };
  const reading: SocketConstructorOpts & { onread: OnReadOpts } = {
    fd: questions,
    readable: true,
    writable: false,
    onread: { buffer: chunk, callback: receive },
  };
  const socket = new Socket(reading).on('error', (error) => broken.abort(error));
  // Unlike a bare descriptor, a socket is closed when its thread is terminated.
  const repliesOwner = new Socket({ fd: replies, readable: false, writable: false });

  try {
    const outcome = await compile(broken.signal);
    // A module with nothing to ask may exit before its header has been read.
    if (!outcome.failure) receive(readLeftover(questions, chunk));
    broken.signal.throwIfAborted();
    return outcome;
  } finally {
    // Closing the last descriptors empties both pipes for the next compile.
    socket.destroy();
    repliesOwner.destroy();
  }
}

function readLeftover(descriptor: number, into: Buffer): number {
  try {
    return readSync(descriptor, into);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return 0;
    throw error;
  }
}
