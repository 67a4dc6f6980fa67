import { appendFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Actor } from '../../../electron/rollouts/actor';
import { ENTRY_SUFFIX, ModuleCache } from '../../../electron/rollouts/cache';
import { pruneCache } from '../../../electron/rollouts/cache-pruning';
import type { RolloutJob } from '../../../electron/rollouts/job';
import { rolloutsOf } from '../../support/rollouts';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { constantPolicy } from '../policy/constant-policy';

const { compiler, modules, rollout } = await rolloutsOf(await tinyCorpus());
const sampled = (seed: string): Actor => ({
  kind: 'sampled',
  policy: constantPolicy(true),
  exploration: { kind: 'softmax' },
  seed,
});
const ACTORS: Actor[] = [
  { kind: 'plain' },
  { kind: 'heuristic' },
  { kind: 'greedy', policy: constantPolicy(false) },
  ...[...'abcde'].map(sampled),
];

function entriesIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ENTRY_SUFFIX))
    .map((name) => path.join(folder, name));
}

test('a cached result equals a compiled one, and takes no compile', async () => {
  const cacheFolder = tempFolder();
  for (const actor of ACTORS) await rollout(modules[0], actor, { cacheFolder, trace: true });
  const costs = [];
  for (const actor of ACTORS) {
    const compiled = await rollout(modules[0], actor, { trace: true });
    const cached = await rollout(modules[0], actor, { cacheFolder, trace: true });
    expect(cached).toEqual({ ...compiled, compiles: 0, best: cached.best });
    costs.push(compiled.cost);
  }
  expect(new Set(costs).size).toBeGreaterThan(3);
  expect((await rollout(modules[0], ACTORS[0], { cacheFolder })).best).toBe(Math.min(...costs));
});

test('another policy that takes the same decisions needs no compile', async () => {
  const cacheFolder = tempFolder();
  await rollout(modules[0], { kind: 'greedy', policy: constantPolicy(true) }, { cacheFolder });
  expect(
    (await rollout(modules[0], { kind: 'greedy', policy: constantPolicy(true, 'cost_estimate') }, { cacheFolder }))
      .compiles,
  ).toBe(0);
});

test('another compiler, command or bitcode, or a damaged entry, is compiled again', async () => {
  const [cacheFolder, module] = [tempFolder(), modules[1]];
  const compilesOf = async (changed = module, options = {}) =>
    (await rollout(changed, ACTORS[2], { cacheFolder, ...options })).compiles;
  expect([await compilesOf(), await compilesOf()]).toEqual([1, 0]);
  expect(await compilesOf(module, { compiler: { ...compiler, identity: 'another' } })).toBe(1);
  expect(await compilesOf({ ...module, flags: [...module.flags, '-ffunction-sections'] })).toBe(1);
  for (const file of entriesIn(cacheFolder)) writeFileSync(file, 'torn');
  expect([await compilesOf(), await compilesOf()]).toEqual([1, 0]);
  appendFileSync(module.bitcode, Buffer.alloc(4));
  expect(await compilesOf()).toBe(1);
});

test.each([
  (file: string) => [`-fbasic-block-sections=list=${file}`],
  (file: string) => ['-mlink-bitcode-file', file],
  (file: string) => [`-fmemory-profile-use=${file}`],
])('the contents of a file that a flag names are part of the key: %#', async (flagsFor) => {
  const [cacheFolder, file] = [tempFolder(), path.join(tempFolder(), 'named')];
  const job = {
    problem: 'inlining',
    actor: { kind: 'plain' },
    compiler,
    module: { ...modules[0], flags: [...modules[0].flags, ...flagsFor(file)] },
  } as RolloutJob;
  const compiled = await rollout(modules[0], ACTORS[0]);
  writeFileSync(file, 'first');
  const before = new ModuleCache(cacheFolder, job);
  before.write('plain', compiled);
  expect(new ModuleCache(cacheFolder, job).read('plain')?.cost).toBe(compiled.cost);
  writeFileSync(file, 'second');
  expect(new ModuleCache(cacheFolder, job).read('plain')).toBeUndefined();
  // A compile during which the file changed is not kept.
  before.write('heuristic', compiled);
  expect(entriesIn(cacheFolder)).toHaveLength(1);
});

test('pruning keeps what was used last under the cap, and the best size', async () => {
  const cacheFolder = tempFolder();
  for (const actor of ACTORS) await rollout(modules[2], actor, { cacheFolder });
  const { best } = await rollout(modules[2], ACTORS[0], { cacheFolder });
  const bytes = () => entriesIn(cacheFolder).reduce((all, file) => all + statSync(file).size, 0);
  const cap = bytes() / 2;
  pruneCache(cacheFolder, cap);
  expect(bytes()).toBeLessThanOrEqual(cap);
  expect(await rollout(modules[2], ACTORS[0], { cacheFolder })).toMatchObject({ compiles: 0, best });
});
