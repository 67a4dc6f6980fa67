import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { processesNaming } from '../../electron/rollouts/reaper';
import { shellQuote } from '../../shared/shell-quote';
import { CLI, whittleOk } from '../support/cli';
import { tempFolder } from '../support/temp';
import { crowdedCorpus, tinyCorpus } from '../support/tiny-corpus';
import { researchPython } from './environment.js';

const python = researchPython();
const [tiny, crowded] = [await tinyCorpus(), await crowdedCorpus()];
const [bin, TMPDIR] = [tempFolder(), tempFolder()];
symlinkSync(CLI, path.join(bin, 'whittle'));
const env = { TMPDIR, PYTHONPATH: await whittleOk(['python-path']), PATH: `${bin}:${process.env.PATH}` };
const run = (...args: string[]) => execa(python, args, { env, cwd: bin });
const script = async (text: string, ...args: string[]) =>
  (await run('-c', `import sys\nfrom whittle_agent.env import *\n${text}`, ...args)).stdout;
const expectNothingLeft = () =>
  expect
    .poll(() => [processesNaming(TMPDIR), readdirSync(TMPDIR).filter((name) => name.startsWith('whittle'))], {
      timeout: 15_000,
    })
    .toEqual([[], []]);

test.each([
  ['inlining', tiny],
  ['eviction', crowded],
  ['priority', crowded],
])("%s passes Gymnasium's and Stable-Baselines3's check_env with no warning", async (problem, corpus) => {
  const printed = await script(
    `
import warnings
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common import env_checker
warnings.simplefilter("error")
with gym.make("Whittle-v0", corpus=sys.argv[1], problem=sys.argv[2]).unwrapped as env:
    check_env(env)
    env_checker.check_env(env)
    env.reset(seed=1)
    done = False
    while not done:
        action = np.flatnonzero(env.action_masks())[-1] if env.decision.legal else env.action_space.sample()
        _, reward, done, _, info = env.step(action)
    assert abs(reward - (1 - info["cost"] / info["baseline"])) < 1e-3, info
    print(sorted(info))`,
    corpus,
    problem,
  );
  expect(printed).toBe("['baseline', 'cost', 'module']");
  await expectNothingLeft();
});

test('an illegal action ends its episode, and a Python that is killed leaves no clang', async () => {
  const killed = script(
    `
env = WhittleEnv(sys.argv[1], "eviction", failure_reward=-2)
env.reset(options={"module": 1})
print(env.step(np.flatnonzero(~env.action_masks())[0])[1:], flush=True)
env.reset()
os.kill(os.getpid(), 9)`,
    crowded,
  );
  await expect(killed).rejects.toMatchObject({
    signal: 'SIGKILL',
    stdout: expect.stringMatching(/^\(-2.0, True, False, .*decision 1 of b.o. It must answer one of/),
  });
  await expectNothingLeft();
});

test('a corpus that is not there is named', async () => {
  await expect(script('WhittleEnv("nowhere")')).rejects.toThrow(/whittle: .*nowhere[^]*whittle env ended with code 1/);
});

test("the example trains Stable-Baselines3's PPO, which then beats its own start", async () => {
  const example = path.resolve('docs/agents/ppo.py');
  const sizeAfter = async (decisions: number) => {
    await run(example, 'train', tiny, `${decisions}.zip`, '--decisions', String(decisions));
    const line = shellQuote([python, example, 'serve', path.join(bin, `${decisions}.zip`)]);
    const args = ['evaluate', '--policy-command', line, '--corpus', tiny, '--jobs', '1', '--json'];
    return JSON.parse(await whittleOk(args)).total.policy;
  };
  expect(await sizeAfter(6000)).toBeLessThan(await sizeAfter(0));
});

test('the module and the examples pass mypy --strict, and pip installs the module', async () => {
  const examples = readdirSync('docs/agents').filter((name) => name.endsWith('.py'));
  const files = [
    path.resolve('shared/python/whittle_agent'),
    ...examples.map((name) => path.resolve('docs/agents', name)),
  ];
  expect((await execa(python, ['-m', 'mypy', '--strict', ...files], { cwd: bin })).stdout).toMatch(/^Success/);
  cpSync(env.PYTHONPATH, path.join(bin, 'source'), { recursive: true });
  await run('-m', 'pip', 'install', '--no-index', '--no-build-isolation', '--target', 'site', './source');
  expect(readdirSync(path.join(bin, 'site/whittle_agent'))).toEqual(expect.arrayContaining(['env.py', 'py.typed']));
});
