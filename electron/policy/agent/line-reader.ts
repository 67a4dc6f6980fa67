import type { Readable } from 'node:stream';

const MAX_UNREAD_CHARACTERS = 1 << 16;

/** The lines of a stream that are not blank, one at a time. A writer that floods it is cut off. */
export class LineReader {
  private unread = '';
  private hasEnded = false;
  private wake?: () => void;

  constructor(stream: Readable) {
    const end = (): void => {
      this.hasEnded = true;
      this.wake?.();
    };
    stream.setEncoding('utf8').on('end', end).on('close', end).on('error', end);
    stream.on('data', (chunk: string) => {
      this.unread += chunk;
      if (this.unread.length > MAX_UNREAD_CHARACTERS) stream.destroy();
      this.wake?.();
    });
  }

  /** What has come, and has not been read yet. */
  get waiting(): string {
    return this.unread.trim();
  }

  /** Undefined at the end of the stream. */
  async next(): Promise<string | undefined> {
    for (;;) {
      this.unread = this.unread.trimStart();
      const length = this.unread.indexOf('\n') + 1 || (this.hasEnded ? this.unread.length : 0);
      if (length > 0) {
        const line = this.unread.slice(0, length);
        this.unread = this.unread.slice(length);
        return line.trimEnd();
      }
      if (this.hasEnded) return undefined;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }
}
