import { createReadStream } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { run } from '../../compiler/subprocess';
import type { Task } from '../task';
import { watched } from '../workspace';

/** The functions that a module names before it is optimized. */
export interface ModuleSurvey {
  defined: string[];
  declared: string[];
  /** Named other than in a call, as in a table of virtual functions. */
  addressed: string[];
}

/** A name that needs quotes could not stand in a plan's files, and is left out. */
const HEADER = /^(define|declare) [^@]*@([\w.$]+)\(/;
const ADDRESS = /@([\w.$]+)(?![\w.$(]| =)/g;

async function survey({ clang, bitcode }: { clang: string; bitcode: string }, scratch: string): Promise<ModuleSurvey> {
  const text = path.join(scratch, 'module.ll');
  const args = ['-cc1', '-emit-llvm', '-disable-llvm-passes', '-w', '-x', 'ir', bitcode, '-o', text];
  await watched(scratch, (options) => run(clang, args, options));
  const [defined, declared, addressed] = [[], [], new Set()] as [string[], string[], Set<string>];
  for await (const line of createInterface({ input: createReadStream(text) })) {
    const [, kind, name] = HEADER.exec(line) ?? [];
    if (kind) (kind === 'define' ? defined : declared).push(name);
    else if (line[0] !== '!') for (const [, target] of line.matchAll(ADDRESS)) addressed.add(target);
  }
  return { defined, declared, addressed: [...defined, ...declared].filter((name) => addressed.has(name)) };
}

export const surveyTask: Task<{ clang: string; bitcode: string }, ModuleSurvey> = { name: 'survey', run: survey };
