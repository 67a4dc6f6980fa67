import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { deflateSync, inflateSync } from 'node:zlib';
import type { Decide } from '../compiler/advisor-protocol';
import { filesReadFor } from '../corpus/input-flags';
import { contentHash, hash, stampOf } from '../file-identity';
import { type Model, replayModel } from '../policy/model';
import { type Compiled, isUnlimited, type RolloutJob, vocabularyOf } from './job';
import { callerAt, observationAt } from './trajectory-recorder';

const CACHE_VERSION = 4;
export const ENTRY_SUFFIX = '.compile';

export function readEntry<T>(file: string): T | undefined {
  try {
    const entry = deserialize(inflateSync(readFileSync(file))) as T;
    utimesSync(file, new Date(), new Date());
    return entry;
  } catch {
    // Missing, pruned or damaged: it is made again.
    return undefined;
  }
}

export function writeEntry(file: string, entry: unknown): void {
  const draft = path.join(path.dirname(file), randomUUID() + ENTRY_SUFFIX);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(draft, deflateSync(serialize(entry), { level: 1 }));
  renameSync(draft, file);
}

/**
 * The cached compiles of one module under one compiler and command.
 *
 * What clang asks next depends only on the answers so far, so trajectories form a tree. Each is filed under its answers
 * up to the point where it leaves those filed before it. A lookup runs the model against one trajectory and, where
 * they disagree, moves to the file named by the model's answers.
 */
export class ModuleCache {
  private readonly folder: string;
  /** Compiles that skip the optimizer, lift the growth limit or have a vocabulary have a tree of their own. */
  private readonly prefix: string;
  /** `add` walks the path that `find` has just read. */
  private readonly walked = new Map<string, Compiled>();
  /** Whether the files are still those that the folder is named after. */
  private readonly isCurrent: () => boolean;

  constructor(cacheFolder: string, job: RolloutJob) {
    const { problem, compiler, compilerStamp = stampOf(compiler.path), module, codegenOnly } = job;
    const vocabulary = vocabularyOf(job);
    const files = filesReadFor(module);
    const stamps = files.map(stampOf).join();
    this.isCurrent = () => files.map(stampOf).join() === stamps && stampOf(compiler.path) === compilerStamp;
    const inputs = files.map(contentHash);
    this.folder = path.join(
      cacheFolder,
      hash(JSON.stringify([CACHE_VERSION, problem, compiler.identity, module.flags, inputs])),
    );
    this.prefix =
      (vocabulary ? `${hash(vocabulary)}-` : '') + (codegenOnly ? 'codegen-' : isUnlimited(job) ? 'unlimited-' : '');
  }

  /** The compile that a model would repeat, if there is one. */
  find(model: Model): Compiled | undefined {
    return this.walk(model).found;
  }

  add(compiled: Compiled): void {
    this.write(this.walk(replayModel(compiled.trajectory.actions)).name, compiled);
  }

  read(name: string): Compiled | undefined {
    return readEntry(this.fileOf(name));
  }

  /** The object file that these answers gave, or without any a plain compile. */
  readObject(answers: Float32Array | undefined): Buffer | undefined {
    return readEntry(this.fileOf(objectEntry(answers)));
  }

  writeObject(answers: Float32Array | undefined, bytes: Buffer): void {
    this.write(objectEntry(answers), bytes);
  }

  write(name: string, entry: Compiled | Buffer): void {
    if (this.isCurrent()) writeEntry(this.fileOf(name), entry);
  }

  private fileOf(name: string): string {
    return path.join(this.folder, this.prefix + name + ENTRY_SUFFIX);
  }

  /** Notes a cost and returns the lowest ever noted. Records are appended, so that two workers cannot undo each other's. */
  lowestCost(cost: number): number {
    const file = path.join(this.folder, 'best');
    const record = Math.min(
      ...(existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1).map(Number) : []),
    );
    if (cost >= record || !this.isCurrent()) return Math.min(cost, record);
    appendFileSync(file, `${cost}\n`);
    return cost;
  }

  private walk(model: Model): { name: string; found?: Compiled } {
    const answers: number[] = [];
    let decide: Decide | undefined;
    for (;;) {
      const name = hash(Float32Array.from(answers));
      const found = this.walked.get(name) ?? this.read(name);
      if (!found) return { name };
      this.walked.set(name, found);
      const { trajectory } = found;
      let agrees = true;
      while (agrees && answers.length < trajectory.actions.length) {
        decide ??= model.bind(trajectory.features);
        const answer = decide(observationAt(trajectory, answers.length), callerAt(trajectory, answers.length));
        agrees = answer === trajectory.actions[answers.length];
        answers.push(answer);
      }
      if (agrees) return { name, found };
    }
  }
}

function objectEntry(answers: Float32Array | undefined): string {
  return `object-${answers ? hash(answers) : 'plain'}`;
}
