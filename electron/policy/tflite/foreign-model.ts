import { existsSync } from 'node:fs';
import path from 'node:path';
import type { ProblemName } from '../../../shared/problems/registry';
import type { Policy } from '../policy';

export const MODEL_FILE = 'model.tflite';
export const OUTPUT_SPEC_FILE = 'output_spec.json';
export const POLICY_FILE = 'policy.json';

/** A policy that another tool made. LiteRT runs it, and Whittle knows no more of it than its answers. */
export interface ForeignModel {
  problem: ProblemName;
  tflite: Uint8Array;
  outputSpec: Policy['outputSpec'];
  /** Which of the models in a combined one answers. */
  selector?: string;
  /** As a `Policy` has it, from the folder's `vocabulary.json`. */
  vocabulary?: string;
  /** It is run as its own tool would run it, with LLVM's growth limit. */
  unlimited?: never;
  /** As the user gave it, for messages. */
  name: string;
}

export function isForeign(policy: object): policy is ForeignModel {
  return 'tflite' in policy;
}

/** `FOLDER@NAME` names one of the models in a combined one, unless a folder has that very name. */
export function splitSelector(name: string): { folder: string; selector?: string } {
  const [, folder, selector] = /^(.+)@([^@/]+)$/s.exec(name) ?? [];
  return folder && !existsSync(name) && existsSync(folder) ? { folder, selector } : { folder: name };
}

export function withSelector(folder: string, selector: string | undefined): string {
  return selector === undefined ? folder : `${folder}@${selector}`;
}

/** An export of Whittle's has a TFLite model too, but its own description is quicker to run, and can be trained. */
export function namesForeignModel(name: string): boolean {
  const { folder, selector } = splitSelector(name);
  const has = (file: string): boolean => existsSync(path.join(folder, file));
  return has(MODEL_FILE) && (selector !== undefined || !has(POLICY_FILE));
}
