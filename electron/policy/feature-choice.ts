import picomatch from 'picomatch';
import { UserError } from '../../shared/errors';
import { type TensorSpec, tensorNameOf, tensorsOf } from '../compiler/tensor-spec';

const DEFAULT_SET = 'default';

/**
 * The names of the features that a network reads, by the setting `features`. Its words apply in turn, and a `!` takes
 * away. A list that begins by taking away begins with the default set, which is all but the `ignored`.
 */
export function chosenFeatures(features: readonly TensorSpec[], ignored: readonly string[], setting = ''): Set<string> {
  const words = setting.split(/[\s,]+/).filter(Boolean);
  const names = features.map(({ name }) => name);
  const chosen = new Set<string>();
  for (const word of (words[0] ?? '!').startsWith('!') ? [DEFAULT_SET, ...words] : words) {
    const pattern = word.replace(/^!/, '');
    const matches = names.filter((name) =>
      pattern === DEFAULT_SET ? !ignored.includes(name) : name === pattern || fits(tensorNameOf(name), pattern),
    );
    if (matches.length === 0) {
      const known = tensorsOf(features).map(({ name }) => name);
      throw new UserError(`No feature matches "${word}". This clang sends ${known.join(', ')}.`);
    }
    for (const name of matches) chosen[word === pattern ? 'add' : 'delete'](name);
  }
  if (chosen.size === 0) throw new UserError(`The features "${setting}" leave the network nothing to read. Keep one.`);
  return chosen;
}

/** Only a star is special, so a bracket always picks one number of an embedding. */
function fits(name: string, pattern: string): boolean {
  return /^[\w*]+$/.test(pattern) && picomatch.isMatch(name, pattern);
}
