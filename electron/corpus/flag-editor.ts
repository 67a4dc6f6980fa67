import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import type { FlagRules } from '../../shared/flag-rules';
import { flagName, PROFILE_FLAGS, UNWANTED_FOR_BITCODE, valueFollows, withoutFlags } from './flags';

export interface ModulePaths {
  bitcode: string;
  thinltoIndex?: string;
}

export interface EditedCommand {
  flags: string[];
  /** A profile that the command named and that is not there. Its flag has been left out. */
  missingProfile?: string;
}

/** What is to be done with a word. Commands repeat most of their words, so this is worked out once for each. */
interface Verdict {
  /** One copy for all commands, so that a large corpus takes little memory. */
  word: string;
  goes: boolean;
  /** The key of the replace rule that fits. */
  replacedBy: string | undefined;
  isProfile: boolean;
}

/** Turns a corpus's commands into the flags that compile its modules: the user's rules, less the flags that must go. */
export class FlagEditor {
  private readonly verdicts = new Map<string, Verdict>();
  private readonly profiles = new Map<string, boolean>();
  private readonly replaced: string[];
  private readonly added: Verdict[];
  /** The last command, which the next one mostly repeats, and the verdict on each of its words. */
  private lastWords: readonly string[] = [];
  private readonly lastVerdicts: Verdict[] = [];

  constructor(
    private readonly root: string,
    private readonly rules: FlagRules,
  ) {
    this.replaced = Object.keys(rules.replace).sort((a, b) => b.length - a.length);
    for (const flag of [...rules.delete, ...this.replaced]) {
      if (!/^-./.test(flag))
        throw new UserError(`"${flag}" in the flag rules is not a flag. Write it with its dash, as in -g.`);
      if ('-cc1'.startsWith(flag)) throw new UserError(`The flag rule for ${flag} would change -cc1. Remove it.`);
    }
    for (const flag of this.replaced) {
      if (rules.delete.includes(flag))
        throw new UserError(`The flag rules both delete and replace ${flag}. Keep one rule.`);
      if (UNWANTED_FOR_BITCODE.has(flag))
        throw new UserError(`Whittle sets or removes ${flag} itself. Remove its replace rule.`);
    }
    this.added = rules.add.map((word) => this.judge(word));
  }

  /** Throws a `UserError` if a replace rule finds no flag. */
  edit(words: readonly string[], module: ModulePaths): EditedCommand {
    // One pass and one array, since this runs for every word of the corpus.
    let flags = new Array<string>(words.length);
    const going: string[] = [];
    let hasProfile = this.added.some(({ isProfile }) => isProfile);
    for (let at = 0; at < words.length; at++) {
      if (words[at] !== this.lastWords[at]) this.lastVerdicts[at] = this.judge(words[at]);
      const { word, goes, isProfile } = this.lastVerdicts[at];
      flags[at] = word;
      if (goes) going.push(word);
      hasProfile ||= isProfile;
    }
    this.lastWords = words;
    if (going.length > 0) flags = withoutFlags(flags, (word) => going.includes(word));
    if (this.replaced.length > 0) this.replace(flags, module);
    if (module.thinltoIndex) flags.push(`-fthinlto-index=${module.thinltoIndex}`, '-mllvm', '-thinlto-assume-merged');
    for (const { word } of this.added) flags.push(expand(word, module));
    return hasProfile ? this.findProfiles(flags) : { flags };
  }

  private judge(word: string): Verdict {
    let verdict = this.verdicts.get(word);
    if (!verdict) {
      const name = flagName(word);
      verdict = {
        // A slice of a string would keep the whole command alive.
        word: Buffer.from(word).toString(),
        goes: UNWANTED_FOR_BITCODE.has(name) || this.rules.delete.some((flag) => word.startsWith(flag)),
        replacedBy: this.replaced.find((flag) => word.startsWith(flag)),
        isProfile: PROFILE_FLAGS.has(name),
      };
      if (word === '-emit-llvm-bc') verdict.word = '-emit-obj';
      this.verdicts.set(name === '-emit-llvm-bc' ? name : verdict.word, verdict);
    }
    return verdict;
  }

  private replace(flags: string[], module: ModulePaths): void {
    const unused = new Set(this.replaced);
    for (let at = 0; at < flags.length; at++) {
      const flag = this.judge(flags[at]).replacedBy;
      if (flag === undefined) continue;
      unused.delete(flag);
      const value = expand(this.rules.replace[flag], module);
      if (flags[at].includes('=')) flags[at] = `${flagName(flags[at])}=${value}`;
      else if (valueFollows(flags, at)) flags[++at] = value;
      else flags[at] = flag + value;
    }
    if (unused.size > 0)
      throw new UserError(`its command has no ${[...unused].join(' or ')} for the replace rule to change`);
  }

  /** A relative path is taken from the corpus folder, since the build's own folder is unknown. */
  private findProfiles(flags: string[]): EditedCommand {
    let missingProfile: string | undefined;
    const found = flags.flatMap((word) => {
      const name = flagName(word);
      if (!PROFILE_FLAGS.has(name)) return word;
      const file = path.resolve(this.root, word.slice(name.length + 1));
      if (!this.profiles.has(file)) this.profiles.set(file, existsSync(file));
      if (this.profiles.get(file)) return `${name}=${file}`;
      missingProfile = file;
      return [];
    });
    // clang refuses to use a profile without a path.
    return {
      flags: missingProfile ? found.filter((word) => flagName(word) !== '-fprofile-instrument-use') : found,
      missingProfile,
    };
  }
}

function expand(text: string, { bitcode, thinltoIndex }: ModulePaths): string {
  return text.replace(/\{context\.(module|thinlto)_full_path\}/g, (_, part) =>
    part === 'module' ? bitcode : (thinltoIndex ?? ''),
  );
}
