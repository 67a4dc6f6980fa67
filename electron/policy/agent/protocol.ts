// What Whittle and an agent say to each other: docs/agent-protocol.md.
import { UserError } from '../../../shared/errors';
import type { ProblemName } from '../../../shared/problems/registry';
import type { Advisor } from '../../compiler/advisor-protocol';
import { elementCount, type TensorSpec, tensorsOf } from '../../compiler/tensor-spec';
import { actionSpaceOf, CONTINUOUS } from '../distributions';
import { FLOAT_LIMIT, Layout } from '../layout';

export const PROTOCOL_VERSION = 1;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const CHARACTERS_QUOTED = 80;

/** Sends lines, of which the last is a question, and gives the line that answers it. */
export type Ask = (lines: string) => Promise<string>;

/** clang never gets such an answer, since some would crash it. */
export class IllegalAnswer extends UserError {}

/** Puts clang's questions about one module to an agent. */
export function askingAdvisor(problem: ProblemName, module: string, ask: Ask): Advisor {
  return ({ features, advice }) => {
    const layout = new Layout(features);
    const kind = actionSpaceOf(features, advice);
    const choices = kind === 'binary' ? [0, 1] : Array.from({ length: layout.columns }, (_, column) => column);
    const action = { kind, low: 0, high: kind === 'continuous' ? CONTINUOUS.limit : choices.length - 1 };
    const described = tensorsOf(features).map(({ name, type, shape }) => ({ name, type, shape }));
    const start = { type: 'start', version: PROTOCOL_VERSION, problem, module, features: described, action };
    const numbersOf = finiteNumbers(features);
    let asked = 0;

    return async (observation, context) => {
      const legal = kind === 'continuous' ? undefined : choices.filter((one) => layout.isLegal(observation, one));
      const question = { type: 'decision', observation: numbersOf(observation), legal, context };
      const reply = await ask((asked++ === 0 ? lineOf(start) : '') + lineOf(question));
      const answer = NUMBER.test(reply) ? Number(reply) : NaN;
      if (legal ? legal.includes(answer) : answer >= action.low && answer <= action.high) return answer;
      const wanted = legal ? `one of ${legal.join(', ')}` : `a number from ${action.low} to ${action.high}`;
      const hint = Number.isNaN(answer) ? ' Write nothing but answers to stdout, and all else to stderr.' : '';
      throw new IllegalAnswer(
        `The agent answered ${quoted(reply)} to decision ${asked} of ${module}. It must answer ${wanted}.${hint}`,
      );
    };
  };
}

export function lineOf(message: object): string {
  return `${JSON.stringify(message)}\n`;
}

export function quoted(text: string): string {
  return JSON.stringify(text.length > CHARACTERS_QUOTED ? `${text.slice(0, CHARACTERS_QUOTED)}...` : text);
}

/** JSON has no infinity, so floats are limited as they are for a network. */
function finiteNumbers(features: TensorSpec[]): (observation: Float32Array) => number[] {
  const limits = features.flatMap((feature) =>
    new Array<number>(elementCount(feature)).fill(feature.type === 'float' ? FLOAT_LIMIT : Infinity),
  );
  return (observation) => limits.map((limit, at) => (observation[at] < limit ? observation[at] : limit));
}
