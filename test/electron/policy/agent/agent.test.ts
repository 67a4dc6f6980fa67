import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { evaluate } from '../../../../electron/evaluation/evaluate';
import { agentOf } from '../../../../electron/policy/agent/agent';
import { encode } from '../../../../electron/rollouts/cluster/codec';
import { parseJob } from '../../../../electron/rollouts/cluster/serialized-job';
import { processesNaming } from '../../../../electron/rollouts/reaper';
import { pythonAgent, shellAgent } from '../../../support/agents';
import { whittle, whittleOk } from '../../../support/cli';
import { rolloutsOf } from '../../../support/rollouts';
import { tempFolder } from '../../../support/temp';
import { crowdedCorpus, tinyCorpus } from '../../../support/tiny-corpus';
import { optionalProgram } from '../../../support/tools';
import { always, clang, workshop } from '../../launcher/workshop';
import { constantPolicy } from '../constant-policy';

const corpus = await tinyCorpus();
const python = await optionalProgram('python3');
const context = { signal: new AbortController().signal, report: () => {} };
const evaluateAgent = (line: string, settings = {}, folder = corpus) =>
  evaluate(
    agentOf(line, { problem: 'inlining', sharesStderr: false, ...settings }),
    { corpora: [{ path: folder }], jobs: 1 },
    context,
  );

test('a shell script that always inlines gives the sizes of a network that does, whatever its line ends', async () => {
  const line = shellAgent(String.raw`printf '\r\n 1.0 \r\n'`);
  const printed = await whittleOk([
    'evaluate',
    '--policy',
    always,
    '--policy-command',
    line,
    '--corpus',
    corpus,
    '--json',
  ]);
  const [network, agent] = JSON.parse(printed);
  expect(agent).toEqual({ ...network, policy: line });
  expect(agent.total.policy).not.toBe(agent.total.baseline);
});

test.skipIf(!python)('a Python agent reads features by name, and may print', async () => {
  // At -Oz, this is LLVM's own rule.
  const { total } = await evaluateAgent(pythonAgent('print("thinking"); return decision["cost_estimate"] <= 0'));
  const never = await evaluate(constantPolicy(false), { corpora: [{ path: corpus }], jobs: 1 }, context);
  expect(total.policy).toBe(total.baseline);
  expect(never.total.policy).not.toBe(total.baseline);
});

test('the time that an agent thinks is not held against clang', async () => {
  const { modules, attempt } = await rolloutsOf(corpus);
  const agent = agentOf(shellAgent('[ $n = 2 ] && sleep 2.2; echo 0; [ $n = 12 ] && exit'), { problem: 'inlining' });
  expect(await attempt(modules[0], { kind: 'agent', agent }, { timeoutSeconds: 2 })).toMatchObject({ ok: true });
});

test.each([
  [
    'dies',
    shellAgent('echo "out of ideas" >&2; exit 3'),
    /exited with code 3 with a decision of .\.o open[^]*out of ideas/,
  ],
  ['is not there', 'no-such-agent --fast', /\(no-such-agent --fast\) could not run \(ENOENT\)/],
  ['answers out of range', shellAgent('echo 2'), /answered "2" to decision 1 of .\.o. It must answer one of 0, 1\.$/],
  ['chats', shellAgent('echo Loading'), /answered "Loading".*all else to stderr/],
  ['answers twice', shellAgent(String.raw`printf '1\n0\n'`), /wrote "0" when it was asked nothing/],
  ['floods', 'cat /dev/zero', /answered "(\\u0000){80}\.\.\."/],
])('an agent that %s is named', async (_, line, message) => {
  await expect(evaluateAgent(line)).rejects.toThrow(message);
});

test('a candidate that is not legal never reaches clang', async () => {
  const crowded = await crowdedCorpus();
  await expect(evaluateAgent(shellAgent('echo 31'), { problem: 'eviction' }, crowded)).rejects.toThrow(
    /answered "31" to decision 1 .* one of (\d+, )+\d+\.$/,
  );
});

/** An agent that starts a helper, says so, and never answers. The command lines of both name `scratch`, as clang's does. */
function hangingIn(scratch: string) {
  const started = path.join(tempFolder(), 'started');
  const line = `${shellAgent(`sh -c 'sleep 60; :' "$1" & echo yes > ${started}; wait`)} ${scratch}`;
  const expectNothingLeft = () =>
    expect.poll(() => [processesNaming(scratch), readdirSync(scratch)], { timeout: 15_000 }).toEqual([[], []]);
  return { line, hasStarted: () => readFileSync(started, 'utf8'), expectNothingLeft };
}

test('an agent that hangs is timed out, and leaves no clang and no helper', async () => {
  const TMPDIR = tempFolder();
  const { line, expectNothingLeft } = hangingIn(TMPDIR);
  const args = ['evaluate', '--policy-command', line, '--corpus', corpus, '--timeout', '1.5', '--jobs', '1'];
  const { exitCode, stderr } = await whittle(args, { env: { TMPDIR } });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/gave no answer in 1.5 s.*flush stdout/)]);
  await expectNothingLeft();
});

test.each([
  ['evaluate', ['--corpus', corpus, '--jobs', '1']],
  ['cc', ['--', clang, '-Oz', '-c', 'grows.c']],
])('killing %s ends its agent and its clang', async (command, rest) => {
  const TMPDIR = tempFolder();
  const { line, hasStarted, expectNothingLeft } = hangingIn(TMPDIR);
  const running = whittle([command, '--policy-command', line, ...rest], { cwd: workshop().cwd, env: { TMPDIR } });
  await expect.poll(hasStarted, { timeout: 30_000 }).toBe('yes\n');
  running.kill('SIGKILL');
  await expectNothingLeft();
});

test('the launcher compiles with an agent, guards it, and fails with it', async () => {
  const shop = workshop();
  const cc = (line: string, rest: string, ...flags: string[]) =>
    whittle(['cc', '--policy-command', line, ...flags, '--', clang, '-Oz', '-c', ...rest.split(' ')], {
      cwd: shop.cwd,
    });
  await shop.plain('-Oz -c grows.c -o plain.o');
  await cc(shellAgent('echo 1'), 'grows.c -o guarded.o');
  await cc(shellAgent('echo 1'), 'grows.c', '--no-guard');
  expect(shop.text('grows.o')).toBeGreaterThan(shop.text('plain.o'));
  expect(shop.bytes('guarded.o')).toEqual(shop.bytes('plain.o'));
  expect(await cc(shellAgent('exit 4'), 'shrinks.c')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('exited with code 4 with a decision of shrinks.c open'),
  });
  expect(readdirSync(shop.cwd).filter((name) => /^shrinks.*\.o/.test(name))).toEqual([]);
});

test('a remote worker refuses a job that names a program', () => {
  const module = { name: 'a.o', bitcode: '0'.repeat(64), bitcodeBytes: 1 };
  const job = (actor: object) =>
    encode({ task: 1, fields: {}, actor, module, flags: '', usesCache: false, wantsObject: false }).toString('base64');
  expect(parseJob(job({ kind: 'plain' })).actor).toEqual({ kind: 'plain' });
  expect(() => parseJob(job({ kind: 'agent', agent: { command: ['true'] } }))).toThrow('runs no program');
});

test('whittle env plays episodes, which may be left or lost', async () => {
  const env = whittle(['env', '--corpus', corpus]);
  const lines = createInterface(env.stdout)[Symbol.asyncIterator]();
  const next = async (line?: string) => {
    if (line) env.stdin.write(`${line}\n`);
    return JSON.parse((await lines.next()).value);
  };
  const begin = async (index: number) => [await next(`reset ${index}`), await next()];
  expect((await next()).modules).toHaveLength(4);
  expect(await begin(1)).toMatchObject([{ type: 'start', module: 'b.o' }, { legal: [0, 1] }]);
  await begin(2);
  expect(await next('7')).toEqual({ type: 'end', failure: expect.stringContaining('"7" to decision 1 of c.o') });

  let [, message] = await begin(0);
  while (message.type === 'decision') message = await next('1');
  const { modules } = await evaluate(constantPolicy(true), { corpora: [{ path: corpus }], jobs: 1 }, context);
  const { baseline, policy: cost, reward } = modules[0];
  expect(message).toEqual({ type: 'end', baseline, cost, reward });

  await begin(3);
  env.stdin.end();
  expect(await env).toMatchObject({ exitCode: 0, stderr: '' });
});
