// Files of a build that name objects, and so might pass for a linker's parameters.
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { AQUERY_COMMAND } from './bazel';

/** A file's name, what it is, and the command that gives an input. */
const KINDS: [RegExp, string, string][] = [
  [/^(GNUm|M|m)akefile(\.\w+)?$|\.mk$/, 'a makefile', 'bear -- make'],
  [/^configure(\.ac)?$/, 'a file of Autoconf', './configure && bear -- make'],
  [/^CMake(Lists|Cache)\.txt$/, 'a file of CMake', 'cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON'],
  [/^meson\.build$/, 'a file of Meson', 'meson setup build'],
  [/\.ninja$/, 'a file of Ninja', 'ninja -t compdb -x > compile_commands.json'],
  [/^(BUILD|WORKSPACE|MODULE)(\.bazel)?$/, 'a file of Bazel', AQUERY_COMMAND],
];
const AQUERY_TEXT = /^(action '|(artifacts|rule_classes|actions) \{)/;

export function refuseOtherFile(file: string, text: string): void {
  if (AQUERY_TEXT.test(text))
    throw new UserError(`${file} is Bazel's actions as text. Write them as JSON: ${AQUERY_COMMAND}`);
  const [, kind, command] = KINDS.find(([pattern]) => pattern.test(path.basename(file))) ?? [];
  if (kind)
    throw new UserError(
      `${file} is ${kind}, which Whittle does not read. Choose the JSON file that this writes: ${command}`,
    );
}
