import { existsSync } from 'node:fs';
import path from 'node:path';
import { valueOf } from '../flags';
import type { SourceCommand } from './recompile';

const PRECOMPILED = /\.[gp]ch(\/[^/]+)?$/;

/** The headers that a build precompiles. Its files of them suit one compiler and one level, so the headers are read as text. */
export class PrecompiledHeaders {
  /** By the precompiled file, less its extension. */
  private readonly headers = new Map<string, string>();

  /** Notes a command if it precompiles a header, and says whether it does. */
  add({ args, directory, source }: SourceCommand): boolean {
    const output = valueOf(args, '-o') ?? '';
    if (!PRECOMPILED.test(output)) return false;
    this.headers.set(path.resolve(directory, output).replace(PRECOMPILED, ''), source);
    return true;
  }

  /** The command with each of them included by its own path. GCC looks for a precompiled file in every include folder. */
  asText({ args, directory }: SourceCommand): string[] {
    if (this.headers.size === 0) return args;
    const folders = [
      '.',
      ...args.flatMap((word, at) => (word === '-I' ? args[at + 1] : (/^-I(.+)/.exec(word)?.[1] ?? []))),
    ];
    const words = [...args];
    args.forEach((word, at) => {
      if (!['-include', '-include-pch'].includes(word) || args[at - 1] === '-Xclang') return;
      const named = args[at + 1]?.replace(PRECOMPILED, '') ?? '';
      if (existsSync(path.resolve(directory, named))) return;
      const header = folders.map((folder) => this.headers.get(path.resolve(directory, folder, named))).find(Boolean);
      if (header) words.splice(at, 2, '-include', header);
    });
    return words;
  }
}
