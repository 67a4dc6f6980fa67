// Decisions a second through a Python agent and through the Gymnasium environment, with clang's time and every start included.
import { availableParallelism } from 'node:os';
import { execa } from 'execa';
import { quantile } from '../../shared/statistics';
import { researchPython } from '../python/environment.js';
import { pythonAgent } from '../support/agents';
import { CLI, whittleOk } from '../support/cli';
import { leveldbCorpus } from '../support/corpora';
import { copiesOf, denseCorpus } from '../support/dense-corpus';
import { cpuSeconds } from './cpu-time';
import type { Table } from './table';

/** LLVM's own at -Oz, so that the compiles are ordinary ones. */
const RULE = 'decision["cost_estimate"] <= 0';

/** Plays its share of the modules, and prints how many decisions they held. */
const PLAY = `
import sys
from whittle_agent import WhittleError
from whittle_agent.env import WhittleEnv
share, shares, node, cli, *corpora = sys.argv[1:]
decisions = 0
with WhittleEnv(corpora, whittle=[node, cli]) as env:
    for module in range(int(share), len(env.modules), int(shares)):
        try:
            env.reset(options={"module": module})
        except WhittleError:
            continue
        decisions += 1
        while not env.step(env.${RULE})[2]:
            decisions += 1
print(decisions)`;

async function measure(name: string, corpora: string[], rounds: number): Promise<Table['rows']> {
  const [python, cores] = [researchPython(), availableParallelism()];
  const env = { PYTHONPATH: await whittleOk(['python-path']) };
  const line = pythonAgent(`return ${RULE}`, python);
  const evaluate = () => whittleOk(['evaluate', '--policy-command', line, ...corpora.map((one) => `--corpus=${one}`)]);
  const play = async () => {
    const shares = Array.from({ length: cores }, (_, share) =>
      execa(python, ['-c', PLAY, String(share), String(cores), process.execPath, CLI, ...corpora], { env }),
    );
    return (await Promise.all(shares)).reduce((total, { stdout }) => total + Number(stdout), 0);
  };
  // This also puts the baselines in the cache.
  const decisions = await play();
  const rows = [];
  for (const [through, work] of Object.entries({
    '`evaluate --policy-command`': evaluate,
    [`${cores} Gymnasium environments`]: play,
  })) {
    const [times, cpuBefore] = [[], cpuSeconds()];
    while (times.length < rounds) {
      const start = performance.now();
      await work();
      times.push((performance.now() - start) / 1000);
    }
    rows.push({
      Corpus: name,
      Through: through,
      Decisions: decisions,
      'A second': Math.round(decisions / quantile(times, 0.5)),
      'A CPU-second': Math.round((decisions * rounds) / (cpuSeconds() - cpuBefore)),
    });
  }
  return rows;
}

/** `--smoke` takes one round in place of three. */
export default async function agent(flags: string[]): Promise<Table> {
  const rounds = flags.includes('--smoke') ? 1 : 3;
  const rows = [
    ...(await measure('LevelDB', [await leveldbCorpus()], rounds)),
    ...(await measure('dense in calls', copiesOf(await denseCorpus(), 5), rounds)),
  ];
  return { title: 'Decisions of a Python agent, as medians. The target is 5,000 a second on two cores.', rows };
}
