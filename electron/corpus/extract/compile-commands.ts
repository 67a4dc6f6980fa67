import path from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../../../shared/errors';
import { shellWords } from '../../../shared/shell-words';
import { requireConsent } from '../../consent';
import { ifPresent, readText, validate } from '../../files';
import { valueOf } from '../flags';
import { risksInDriverCommands } from '../risky-flags';
import { BuildCompilers, COMPILER } from './build-compiler';
import type { ExtractSettings, Found } from './candidate';
import { commonFolder } from './names';
import { PrecompiledHeaders } from './precompiled-headers';
import { MODULE_UNIT, recompile, type SourceCommand } from './recompile';

const SOURCE = /\.(c|cc|cp|cpp|cxx|c\+\+|m|mm|i|ii)$/i;
const RESPONSE_FILE_LIMIT = 32;

const entrySchema = z.object({
  directory: z.string().default('.'),
  file: z.string(),
  command: z.string().optional(),
  arguments: z.array(z.string()).optional(),
  output: z.string().optional(),
});
type Entry = z.infer<typeof entrySchema>;
type BuildCommand = SourceCommand & { program: string; object: string };
const databaseSchema = z.array(z.unknown(), 'Expected a compilation database: an array with an entry for each compile');

/** The entries of a `compile_commands.json`, each to be compiled again by the chosen clang. Their folders are relative to `base`. */
export async function findInCompileCommands(
  database: unknown,
  file: string,
  base: string,
  settings: ExtractSettings,
): Promise<Found> {
  const skipped: Found['skipped'] = [];
  const commands = new Map<string, BuildCommand>();
  const precompiled = new PrecompiledHeaders();
  for (const [index, value] of validate(database, databaseSchema, file).entries()) {
    settings.signal.throwIfAborted();
    const { data: entry, error } = entrySchema.safeParse(value);
    if (!entry) {
      skipped.push({
        name: `entry ${index + 1}`,
        reason: `its "${error.issues[0].path.join('.')}" is missing or of the wrong type`,
      });
      continue;
    }
    try {
      const command = await readEntry(entry, base);
      if (precompiled.add(command)) throw new UserError('it precompiles a header, which its sources get as text');
      if (!SOURCE.test(entry.file) && !MODULE_UNIT.test(entry.file) && !command.args.includes('-x'))
        throw new UserError('it is not a compile of C, C++ or Objective-C');
      const key = `${command.source}\0${command.object}`;
      if (commands.has(key)) throw new UserError('an earlier entry compiles the same source to the same object');
      commands.set(key, command);
    } catch (cause) {
      skipped.push({ name: entry.output || entry.file || `entry ${index + 1}`, reason: messageOf(cause) });
    }
  }

  const origin = `The build ${file}`;
  const compilers = new BuildCompilers(origin, settings);
  const compiles = await Promise.all(
    Array.from(commands.values(), async (command) => ({
      command,
      compiler: await compilers.of(command.program, command),
    })),
  );
  const compilerRisks = new Map(
    compiles.flatMap(({ compiler: { risk } }) => (risk ? [[risk.words.join(), risk]] : [])),
  );
  requireConsent([
    ...risksInDriverCommands(
      compiles.map(({ command }) => command.args),
      origin,
    ),
    ...compilerRisks.values(),
  ]);
  const top = commonFolder(
    base,
    compiles.map(({ command }) => command.object),
  );
  const candidates = compiles.map(({ command, compiler }): Found['candidates'][number] => ({
    name: path.relative(top, command.object),
    async writeBitcode(stem, warn) {
      const { before, after, warning } = await compiler.ask();
      if (warning) warn(warning);
      const args = [...before, ...precompiled.asText(command), ...after];
      return recompile({ ...command, args }, `${stem}.bc`, settings, warn);
    },
  }));
  return { candidates, skipped };
}

async function readEntry(entry: Entry, base: string): Promise<BuildCommand> {
  const directory = path.resolve(base, entry.directory);
  const words = entry.arguments ?? shellWords(entry.command ?? '');
  if (words.length === 0) throw new UserError('its entry has no command');
  if (/\.(s|sx|asm)$/i.test(entry.file)) throw new UserError('it is assembly, which has no bitcode');
  if (words.includes('-cc1')) throw new UserError("it is the compiler's call to itself, which repeats another entry");

  const [program, ...own] = compilerCommand(words);
  const args = await withResponseFiles(own, directory);
  const source = path.resolve(directory, entry.file);
  const output = valueOf(args, '-o') ?? entry.output;
  const object = output && /\.(o|obj)$/.test(output) ? path.resolve(directory, output) : `${source}.o`;
  return { program, args, directory, source, object };
}

/** Drops launchers such as ccache and any commands chained on. */
function compilerCommand(words: string[]): string[] {
  // In `whittle cc --policy P -- clang`, cc is not the compiler.
  const start = words.some((word) => word.startsWith('--policy')) ? words.indexOf('--') + 1 : 0;
  const firstFlag = words.findIndex((word, index) => index > start && word.startsWith('-'));
  const programs = words.slice(0, firstFlag < 0 ? undefined : firstFlag);
  const at = Math.max(
    start,
    programs.findLastIndex((word) => !word.includes('=') && COMPILER.test(path.basename(word))),
  );
  const program = path.basename(words[at]);
  if (/^(clang-)?cl(\.exe)?$/i.test(program))
    throw new UserError("its command has MSVC's options, which Whittle does not read");
  const end = words.findIndex((word, index) => index > at && ['&&', '||', ';', '|', '>'].includes(word));
  return [
    words[at],
    ...(program.includes('++') ? ['--driver-mode=g++'] : []),
    ...words.slice(at + 1, end < 0 ? undefined : end),
  ];
}

async function withResponseFiles(args: string[], directory: string, opened = { count: 0 }): Promise<string[]> {
  const parts: string[][] = [];
  for (const word of args) {
    if (!word.startsWith('@') || /^@(rpath|loader_path|executable_path)/.test(word)) {
      parts.push([word]);
      continue;
    }
    if (++opened.count > RESPONSE_FILE_LIMIT)
      throw new UserError(`it names more than ${RESPONSE_FILE_LIMIT} response files`);
    const text = await ifPresent(readText(path.resolve(directory, word.slice(1))));
    // CMake names a C++ module map that exists only once the build has run, and is empty for most sources.
    if (text === undefined && !word.endsWith('.modmap')) {
      throw new UserError(`its response file ${word.slice(1)} is missing. Build first, or use \`ninja -t compdb -x\``);
    }
    parts.push(await withResponseFiles(shellWords(text ?? ''), directory, opened));
  }
  return parts.flat();
}
