import { messageOf } from '../../shared/errors';
import { type RewardCommand, rewardCommandSchema } from '../../shared/reward-command';
import { shellQuote } from '../../shared/shell-quote';
import { shellWords } from '../../shared/shell-words';
import type { Texts } from './settings';

export type RewardKind = 'built-in' | 'command' | 'traces';

/** The form's keys for the reward command, with the label of each. */
export const REWARD_FIELDS = {
  'reward.command': 'Command',
  'reward.traces': 'Traces',
  'reward.directory': 'Working folder',
  'reward.timeoutSeconds': 'Command timeout (s)',
  'reward.parallel': 'Commands at once',
} as const;
export type RewardField = keyof typeof REWARD_FIELDS;

export function rewardKindIn(texts: Texts): RewardKind {
  return (texts['reward.kind'] as RewardKind | undefined) ?? 'built-in';
}

export function rewardTexts(settings: RewardCommand | undefined): Texts {
  if (!settings) return {};
  const { command, traces, directory = '', timeoutSeconds, parallel } = settings;
  return {
    'reward.kind': traces ? 'traces' : 'command',
    'reward.command': shellQuote(command),
    'reward.traces': traces?.map(({ trace, functionIndex }) => shellQuote([trace, functionIndex])).join('\n') ?? '',
    'reward.directory': directory,
    'reward.timeoutSeconds': String(timeoutSeconds),
    'reward.parallel': String(parallel),
  };
}

export function parseReward(texts: Texts): { rewardCommand?: RewardCommand; errors: Texts } {
  const kind = rewardKindIn(texts);
  if (kind === 'built-in') return { errors: {} };
  const errors: Texts = {};
  const read = <T>(key: RewardField, parse: (text: string) => T): T | undefined => {
    try {
      return parse(texts[key]?.trim() ?? '');
    } catch (error) {
      errors[key] = messageOf(error);
      return undefined;
    }
  };
  const optionalNumber = (text: string): number | undefined => (text ? Number(text) : undefined);
  const parsed = rewardCommandSchema.safeParse({
    command: read('reward.command', wordsOfCommand),
    traces: kind === 'traces' ? read('reward.traces', tracesIn) : undefined,
    directory: read('reward.directory', (text) => text || undefined),
    timeoutSeconds: read('reward.timeoutSeconds', optionalNumber),
    parallel: read('reward.parallel', optionalNumber),
  });
  for (const { path, message } of parsed.error?.issues ?? []) errors[`reward.${String(path[0])}`] ??= message;
  return { rewardCommand: parsed.data, errors };
}

function wordsOfCommand(text: string): string[] {
  if (!text) throw new Error('Enter a program and its arguments.');
  return shellWords(text);
}

function tracesIn(text: string): RewardCommand['traces'] {
  const lines = text
    .split('\n')
    .filter((line) => line.trim())
    .map(shellWords);
  if (lines.length === 0 || lines.some((words) => words.length !== 2)) {
    throw new Error('Enter two files a line: a trace, then its function index. Quote a path that has spaces.');
  }
  return lines.map(([trace, functionIndex]) => ({ trace, functionIndex }));
}
