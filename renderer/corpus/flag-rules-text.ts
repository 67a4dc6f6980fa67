import { UserError } from '../../shared/errors';
import type { FlagRules } from '../../shared/flag-rules';
import { shellQuote } from '../../shared/shell-quote';
import { shellWords } from '../../shared/shell-words';

/** The rules as they are typed: flags parted by spaces or lines, and quoted as in a shell. */
export type RulesText = Record<keyof FlagRules, string>;

export function formatRules(rules: FlagRules): RulesText {
  return {
    add: shellQuote(rules.add),
    delete: shellQuote(rules.delete),
    replace: Object.entries(rules.replace)
      .map(([flag, value]) => shellQuote([`${flag}=${value}`]))
      .join('\n'),
  };
}

export function parseRules(text: RulesText): FlagRules {
  const replace: FlagRules['replace'] = {};
  const words = shellWords(text.replace);
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag = word, value = words.shift()] = /^(.+?)=(.*)$/s.exec(word) ?? [];
    if (value === undefined) throw new UserError(`Give the new value of ${flag}, as in ${flag}=value.`);
    replace[flag] = value;
  }
  return { add: shellWords(text.add), delete: shellWords(text.delete), replace };
}
