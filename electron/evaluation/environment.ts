// `whittle env`: an agent chooses modules and answers their decisions at its own pace. See docs/agent-protocol.md.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { UserError } from '../../shared/errors';
import { costOf } from '../../shared/problems/registry';
import { rewardOf } from '../../shared/reward';
import type { CorpusChoice } from '../../shared/run-config';
import { loadCorpora, type LoadedModule } from '../corpus/corpora';
import { LineReader } from '../policy/agent/line-reader';
import { type Ask, askingAdvisor, IllegalAnswer, lineOf, PROTOCOL_VERSION, quoted } from '../policy/agent/protocol';
import { problems } from '../problems/registry';
import { ModuleCompiler } from '../rollouts/module-compiler';
import { CompileFailure } from '../rollouts/reproducer';
import { withWorkers, type WorkerOptions, type Workers } from '../rollouts/workers';
import { Workspace } from '../rollouts/workspace';

const RESET = /^reset (\d+)$/;

/** The agent has left its episode, for another or for good. */
class Abandoned extends Error {}

type Ending = { baseline: number; cost: number; reward: number } | { failure: string };

/** Returns when `input` ends. */
export function serveEnvironment(
  options: WorkerOptions & { corpora: CorpusChoice[]; vocabulary?: string },
  input: Readable,
  output: Writable,
): Promise<void> {
  return withWorkers({ ...options, jobs: 1 }, new AbortController().signal, async (workers) => {
    const { modules, skipped } = await loadCorpora(options.corpora, workers.settings.compiler);
    for (const { name, reason } of skipped) console.error(`Skipped ${name}: ${reason}`);
    const listed = modules.map(({ corpus, name }) => ({ corpus, name }));
    const { unit } = costOf(options);
    output.write(lineOf({ type: 'modules', version: PROTOCOL_VERSION, unit, modules: listed }));
    await new Environment(workers, modules, new LineReader(input), output, options.vocabulary).serve();
  });
}

class Environment {
  private readonly workspace: Workspace;
  /** The agent's latest line, which may be yet to come. */
  private latest: Promise<string | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly workers: Workers,
    private readonly modules: LoadedModule[],
    private readonly lines: LineReader,
    private readonly output: Writable,
    private readonly vocabulary?: string,
  ) {
    const scratch = path.join(workers.scratch, 'environment');
    mkdirSync(scratch);
    this.workspace = new Workspace(scratch, problems);
  }

  async serve(): Promise<void> {
    for (let request = await this.lines.next(); request !== undefined;) {
      const module = this.modules[Number(RESET.exec(request)?.[1])];
      if (!module)
        throw new UserError(`Expected "reset N" with N from 0 to ${this.modules.length - 1}, not ${quoted(request)}.`);
      this.latest = Promise.resolve('');
      const ending = await this.play(module);
      // clang may have died with a question open, and the agent speaks next.
      const last = await this.latest;
      if (isAnswer(last)) this.output.write(lineOf({ type: 'end', ...ending }));
      request = isAnswer(last) ? await this.lines.next() : last;
    }
  }

  private readonly ask: Ask = async (question) => {
    this.output.write(question);
    const line = await (this.latest = this.lines.next());
    if (isAnswer(line)) return line;
    throw new Abandoned();
  };

  /** Undefined if it was abandoned. */
  private async play(module: LoadedModule): Promise<Ending | undefined> {
    const { workers, workspace, vocabulary } = this;
    const [plain] = await Promise.all(workers.sizes([module]));
    if (!plain.ok) return { failure: `${module.name} does not compile: ${plain.reason}\n${plain.stderr}`.trim() };
    const compiler = new ModuleCompiler(
      { ...workers.settings, module, vocabulary, actor: { kind: 'plain' } },
      workspace,
    );
    try {
      const { cost } = await compiler.compile(askingAdvisor(workers.settings.problem, module.name, this.ask));
      return { baseline: plain.cost, cost, reward: rewardOf(plain.cost, cost) };
    } catch (error) {
      if (error instanceof Abandoned) return undefined;
      if (error instanceof IllegalAnswer || error instanceof CompileFailure) return { failure: error.message };
      throw error;
    }
  }
}

function isAnswer(line: string | undefined): line is string {
  return line !== undefined && !RESET.test(line);
}
