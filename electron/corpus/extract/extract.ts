import { existsSync } from 'node:fs';
import path from 'node:path';
import type { CallContext } from '../../../shared/call';
import type { ExtractionReport, OptLevel } from '../../../shared/corpus';
import type { Compiler } from '../../compiler/toolchain';
import { homePath } from '../../paths';
import type { Found } from './candidate';
import { findInInput } from './inputs';
import { uniqueNamer } from './names';
import { staged } from './staging';
import { writeCorpus } from './write-corpus';

export interface ExtractRequest {
  /** Compilation databases, build folders, linker parameter files or corpora. Several are combined. */
  inputs: string[];
  out: string;
  compiler: Compiler;
  jobs?: number;
  optLevel?: OptLevel;
  extraFlags?: string[];
}

export async function extractCorpus(request: ExtractRequest, context: CallContext): Promise<ExtractionReport> {
  const root = path.resolve(request.out);
  const settings = { ...request, ...context, extraFlags: request.extraFlags ?? [] };
  const inputs = [...new Set(request.inputs.map((input) => path.resolve(input)))];
  const report = await staged(root, async (folder) => {
    context.report({ activity: 'Looking for modules', done: 0, total: inputs.length });
    const unique = uniqueNamer();
    const parts: Found[] = [];
    for (const input of inputs) {
      const found = await findInInput(input, settings);
      parts.push(inputs.length === 1 ? found : inFolder(unique(labelOf(input)), found));
    }
    const found = {
      candidates: parts.flatMap((part) => part.candidates),
      skipped: parts.flatMap((part) => part.skipped),
    };
    return writeCorpus(folder, found, { ...settings, activity: 'Extracting bitcode', probe: true });
  });
  return { root, ...report };
}

/** An unused place in the data folder for a corpus made from `input`. */
export function defaultFolder(input: string): string {
  const unique = uniqueNamer();
  for (;;) {
    const folder = homePath('corpora', unique(labelOf(path.resolve(input))));
    if (!existsSync(folder)) return folder;
  }
}

/** A name that tells inputs apart: `app` for `app/build/compile_commands.json`. */
function labelOf(input: string): string {
  return input.split(path.sep).findLast((part) => !/^(build|out|.*\.json)$/.test(part)) || 'input';
}

function inFolder(folder: string, { candidates, skipped }: Found): Found {
  const move = <T extends { name: string }>(item: T): T => ({ ...item, name: `${folder}/${item.name}` });
  return { candidates: candidates.map(move), skipped: skipped.map(move) };
}
