// These run in a worker thread, whose scratch folder lets the watchdog end them with the run.
import { readFileSync } from 'node:fs';
import { type Link, runLink } from '../compiler/linker';
import { readObject } from '../compiler/objects/read-object';
import { run } from '../compiler/subprocess';
import { watched } from '../rollouts/workspace';

/** Gives the `text` of what it linked. */
async function linkAndMeasure({ link, output }: { link: Link; output: string }, scratch: string): Promise<number> {
  await watched(scratch, ({ onSpawn }) => runLink(link, output, { scratch, onSpawn }));
  return readObject(readFileSync(output)).text;
}

/** For an input to an LTO link, which has no size that a rollout could measure. */
async function compileForLto({ clang, args }: { clang: string; args: string[] }, scratch: string): Promise<void> {
  await watched(scratch, (watch) => run(clang, args, { ...watch, cwd: scratch }));
}

export const linkAndMeasureTask = { name: 'linkAndMeasure', run: linkAndMeasure };
export const compileForLtoTask = { name: 'compileForLto', run: compileForLto };
