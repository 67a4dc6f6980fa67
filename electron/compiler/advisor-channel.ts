import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import path from 'node:path';
import { type Advisor, AdvisorProtocol } from './advisor-protocol';
import { attempt, type ProcessOptions, type ProcessOutcome, run } from './subprocess';

const CHUNK_BYTES = 1 << 16;

/** The pair of named pipes that clang asks its questions through. It serves one compile at a time. */
export class AdvisorChannel {
  private readonly chunk = Buffer.alloc(CHUNK_BYTES);

  /** `base` is what clang's `-...-interactive-channel-base` flag takes. */
  private constructor(readonly base: string) {}

  static async create(folder: string): Promise<AdvisorChannel> {
    const base = path.join(folder, 'advisor');
    await run('mkfifo', [`${base}.in`, `${base}.out`]);
    return new AdvisorChannel(base);
  }

  /** Runs a compiler whose arguments name this channel. If the advisor throws, the compiler is killed and the error rethrown. */
  async serve(advisor: Advisor, program: string, args: readonly string[], options: ProcessOptions): Promise<ProcessOutcome> {
    // Opened read-write, so that neither open waits for a clang that may never ask, and clang never reads an EOF, on which it spins.
    const flags = constants.O_RDWR | constants.O_NONBLOCK;
    const replies = openSync(`${this.base}.in`, flags);
    const questions = openSync(`${this.base}.out`, flags);
    const protocol = new AdvisorProtocol(advisor, (reply) => writeSync(replies, reply));
    const broken = new AbortController();
    const receive = (length: number): boolean => {
      try {
        if (!broken.signal.aborted) protocol.receive(this.chunk.subarray(0, length));
      } catch (error) {
        broken.abort(error);
      }
      return true;
    };
    const reading: SocketConstructorOpts & { onread: OnReadOpts } = {
      fd: questions, readable: true, writable: false, onread: { buffer: this.chunk, callback: receive },
    };
    const socket = new Socket(reading).on('error', (error) => broken.abort(error));
    const cancel = (): void => broken.abort(options.signal?.reason);
    options.signal?.addEventListener('abort', cancel);
    try {
      options.signal?.throwIfAborted();
      const outcome = await attempt(program, args, { ...options, signal: broken.signal });
      // A module with nothing to ask may exit before its header has been read.
      if (!outcome.failure) receive(readLeftover(questions, this.chunk));
      broken.signal.throwIfAborted();
      return outcome;
    } finally {
      options.signal?.removeEventListener('abort', cancel);
      // Closing the last descriptors empties both pipes for the next compile.
      socket.destroy();
      closeSync(replies);
    }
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
