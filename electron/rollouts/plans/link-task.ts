import { readdirSync, readFileSync, rmSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { messageOf, UserError } from '../../../shared/errors';
import { type CallLog, LINK_LOG_FLAGS, readCallLog, withoutRemarks } from '../../compiler/call-log';
import { type Link, runLink } from '../../compiler/linker';
import { ElfFile } from '../../compiler/objects/elf-file';
import { readObject } from '../../compiler/objects/read-object';
import type { FunctionSize } from '../../compiler/objects/summary';
import { decisionCount, type Tuning } from '../../policy/plan/plan';
import { linkerFlags } from '../../policy/plan/tuning-flags';
import { readEntry, writeEntry } from '../cache';
import type { Task } from '../task';
import { watched } from '../workspace';
import { writeTuning } from './tuned-compile';

export interface LinkJob {
  link: Link;
  isLto: boolean;
  /** Another program links against it. */
  keepsBytes: boolean;
  tuning: Tuning;
  timeoutSeconds: number;
  cacheFile?: string;
}

export interface Linked {
  text: number;
  /** Its functions. Those that the linker folded share an address, and one from a shared library has none. */
  symbols: { name: string; address?: number; size: number; isLocal: boolean }[];
  /** Under LTO: the functions of each object that the link made, and what its inliner did. */
  objects: Map<string, FunctionSize>[];
  calls: CallLog;
  bytes?: Uint8Array;
}

/** They take away symbols, which are no part of `text`. */
export const STRIPS = /^(-s|--?strip-all|-x|--?discard-all)$/;

async function link(job: LinkJob, scratch: string): Promise<Linked | { failure: string }> {
  const { link: recorded, isLto, keepsBytes, tuning, timeoutSeconds, cacheFile } = job;
  const cached = cacheFile && readEntry<Linked>(cacheFile);
  if (cached) return cached;
  const [output, made, stem] = ['program', 'lto', 'tuning'].map((name) => path.join(scratch, name));
  rmSync(made, { recursive: true, force: true });
  mkdirSync(made);
  const args = [
    ...recorded.args.filter((word) => !STRIPS.test(word)),
    ...linkerFlags(writeTuning(tuning, stem), stem),
    ...(isLto ? [`-plugin-opt=obj-path=${path.join(made, 'object')}`] : []),
    ...(isLto && decisionCount(tuning) > 0 ? LINK_LOG_FLAGS : []),
    // Other links have the other cores.
    ...(recorded.linker.kind === 'lld' ? ['--threads=1', '--thinlto-jobs=1'] : []),
  ];
  try {
    const { stdout, stderr } = await watched(scratch, ({ onSpawn }) =>
      runLink({ ...recorded, args }, output, { scratch, timeoutSeconds, onSpawn }),
    );
    const bytes = readFileSync(output);
    const linked = {
      text: readObject(bytes).text,
      symbols: functionsOf(new ElfFile(bytes)),
      objects: readdirSync(made)
        .map((name) => readFileSync(path.join(made, name)))
        .flatMap((object) => (object.length > 0 ? readObject(object).functions : [])),
      calls: readCallLog(`${stdout}\n${stderr}`),
      bytes: keepsBytes ? new Uint8Array(bytes) : undefined,
    };
    if (cacheFile) writeEntry(cacheFile, linked);
    return linked;
  } catch (error) {
    if (error instanceof UserError) return { failure: withoutRemarks(messageOf(error)) };
    throw error;
  }
}

function functionsOf({ symbols }: ElfFile): Linked['symbols'] {
  return symbols
    .filter(({ isFunction }) => isFunction)
    .map(({ name, section, value, size, binding }) => ({
      name: name.split('@')[0],
      address: section === 0 ? undefined : value,
      size,
      isLocal: binding === 'local',
    }));
}

export const linkPlannedTask: Task<LinkJob, Linked | { failure: string }> = { name: 'linkPlanned', run: link };
