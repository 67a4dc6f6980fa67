// Decisions a second through a Python agent and through the Gymnasium environment, with clang's time and every start included.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { savePolicy } from '../../electron/policy/policy-file';
import { quantile } from '../../shared/statistics';
import { constantPolicy } from '../electron/policy/constant-policy';
import { researchPython } from '../python/environment.js';
import { pythonAgent } from '../support/agents';
import { CLI, whittleOk } from '../support/cli';
import { leveldbCorpus, smallCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

/** Plays its share of the modules, and prints how many decisions they held. */
const PLAY = `
import sys
from whittle_agent import WhittleError
from whittle_agent.env import WhittleEnv
corpus, share, shares, *whittle = sys.argv[1:]
decisions = 0
with WhittleEnv(corpus, whittle=whittle) as env:
    for module in range(int(share), len(env.modules), int(shares)):
        try:
            env.reset(options={"module": module})
        except WhittleError:
            continue
        decisions += 1
        while not env.step(1)[2]:
            decisions += 1
print(decisions)`;

/** Of the programs that this process has waited for, and theirs. Unlike the clock, it hardly depends on other work. Linux only. */
function cpuSeconds(): number {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(13, 15).map(Number);
  return (user + system) / 100;
}

export default async function agent(flags: string[]): Promise<Table> {
  const smoke = flags.includes('--smoke');
  const corpus = await (smoke ? smallCorpus() : leveldbCorpus());
  const [python, cores, folder] = [researchPython(), availableParallelism(), tempFolder()];
  const env = { PYTHONPATH: await whittleOk(['python-path']) };
  const evaluate = (...args: string[]) => whittleOk(['evaluate', '--corpus', corpus, '--json', ...args]);
  const play = async () => {
    const shares = Array.from({ length: cores }, (_, share) =>
      execa(python, ['-c', PLAY, corpus, String(share), String(cores), process.execPath, CLI], { env }),
    );
    return (await Promise.all(shares)).reduce((total, { stdout }) => total + Number(stdout), 0);
  };
  // This also puts the baselines in the cache. Every case inlines each call, so all meet the same decisions.
  const decisions = await play();
  await savePolicy(path.join(folder, 'always'), constantPolicy(true));
  const cases = {
    '`evaluate --policy-command`, a Python function': () =>
      evaluate('--policy-command', pythonAgent('return 1', python)),
    [`${cores} Gymnasium environments, a process each`]: play,
  };
  const rows = [];
  for (const [name, work] of Object.entries(cases)) {
    const [times, cpuBefore] = [[], cpuSeconds()];
    while (times.length < (smoke ? 1 : 3)) {
      const start = performance.now();
      await work();
      times.push((performance.now() - start) / 1000);
    }
    const seconds = quantile(times, 0.5);
    rows.push({
      Case: name,
      Decisions: decisions,
      Seconds: seconds.toFixed(2),
      'A second': Math.round(decisions / seconds),
      'A CPU-second': Math.round((decisions * times.length) / (cpuSeconds() - cpuBefore)),
    });
  }
  return { title: 'Decisions on LevelDB, as medians. The target is 5,000 a second on two cores.', rows };
}
