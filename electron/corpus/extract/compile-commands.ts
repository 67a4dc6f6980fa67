import path from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../../../shared/errors';
import { shellWords } from '../../../shared/shell-words';
import { requireConsent } from '../../consent';
import { ifPresent, readJson, readText } from '../../files';
import { valueOf } from '../flags';
import { checkListFile } from '../list-file';
import { risksInDriverCommands } from '../risky-flags';
import type { ExtractSettings, Found } from './candidate';
import { commonFolder } from './names';
import { recompile, type SourceCommand } from './recompile';

const SOURCE = /\.(c|cc|cp|cpp|cxx|c\+\+|m|mm|i|ii)$/i;
const COMPILER = /^(?:(.+)-)?(clang\+\+|clang|g\+\+|gcc|c\+\+|cc)(?:-[\d.]+)?(?:-posix|-win32)?(?:\.exe)?$/;
const RESPONSE_FILE_LIMIT = 32;

const entrySchema = z.object({
  directory: z.string().default('.'),
  file: z.string(),
  command: z.string().optional(),
  arguments: z.array(z.string()).optional(),
  output: z.string().optional(),
});
type Entry = z.infer<typeof entrySchema>;
const databaseSchema = z.array(z.unknown(), 'Expected a compilation database: an array with an entry for each compile');

/** The entries of a `compile_commands.json`, each to be compiled again by the chosen clang. */
export async function findInCompileCommands(file: string, settings: ExtractSettings): Promise<Found> {
  await checkListFile(file);
  const base = path.dirname(file);
  const skipped: Found['skipped'] = [];
  const commands = new Map<string, SourceCommand & { object: string }>();
  for (const [index, value] of (await readJson(file, databaseSchema)).entries()) {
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
      const key = `${command.source}\0${command.object}`;
      if (commands.has(key)) throw new UserError('an earlier entry compiles the same source to the same object');
      commands.set(key, command);
    } catch (cause) {
      skipped.push({ name: entry.output || entry.file || `entry ${index + 1}`, reason: messageOf(cause) });
    }
  }

  requireConsent(
    risksInDriverCommands(
      Array.from(commands.values(), ({ args }) => args),
      `The build ${file}`,
    ),
  );
  const top = commonFolder(
    base,
    [...commands.values()].map(({ object }) => object),
  );
  const candidates = [...commands.values()].map((command): Found['candidates'][number] => ({
    name: path.relative(top, command.object),
    writeBitcode: (stem, warn) => recompile(command, `${stem}.bc`, settings, warn),
  }));
  return { candidates, skipped };
}

async function readEntry(entry: Entry, base: string): Promise<SourceCommand & { object: string }> {
  const directory = path.resolve(base, entry.directory);
  const words = entry.arguments ?? shellWords(entry.command ?? '');
  if (words.length === 0) throw new UserError('its entry has no command');
  if (/\.(s|sx|asm)$/i.test(entry.file)) throw new UserError('it is assembly, which has no bitcode');
  if (!SOURCE.test(entry.file) && !words.includes('-x'))
    throw new UserError('it is not a compile of C, C++ or Objective-C');
  if (words.includes('-cc1')) throw new UserError("it is the compiler's call to itself, which repeats another entry");

  const args = await withResponseFiles(driverArguments(words), directory);
  const source = path.resolve(directory, entry.file);
  const output = valueOf(args, '-o') ?? entry.output;
  const object = output && /\.(o|obj)$/.test(output) ? path.resolve(directory, output) : `${source}.o`;
  return { args, directory, source, object };
}

/** Drops launchers such as ccache and any commands chained on, and keeps what the compiler's name implied. */
function driverArguments(words: string[]): string[] {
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
  const [, prefix] = COMPILER.exec(program) ?? [];
  return [
    ...(program.includes('++') ? ['--driver-mode=g++'] : []),
    ...(prefix?.includes('-') ? [`--target=${prefix}`] : []),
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
