import { Argument, type Command } from 'commander';
import {
  type CorpusWarning,
  countOf,
  type ExtractionReport,
  KIND_TITLES,
  LINKER_TITLES,
  LTO_TITLES,
  type ModuleProblem,
  OPT_LEVELS,
  type OptLevel,
  type ProgramListing,
  type SampleName,
  SUITE_SPLITS,
  type SuiteSplit,
} from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import { sum } from '../../../shared/statistics';
import { findCompiler } from '../../compiler/toolchain';
import { extractCorpus } from '../../corpus/extract/extract';
import { listPrograms } from '../../corpus/program';
import { buildProject, chooseProjects } from '../../corpus/samples/build-suite';
import { buildSample, SAMPLE_NAMES } from '../../corpus/samples/samples';
import { describeProject } from '../../corpus/samples/suite';
import { scanCorpus } from '../../corpus/scan';
import { readSubsetFile } from '../../corpus/subset-file';
import { choice, collect, type CompilerOptions, withCompilerOptions } from '../options';
import { withProgress } from '../progress';
import { addProfileCommand } from './profile';

const EXAMPLES_SHOWN = 3;

interface OutputOptions extends CompilerOptions {
  out: string;
  json?: boolean;
}

export function addCorpusCommand(program: Command): void {
  const corpus = program.command('corpus').description('make or check a corpus');

  withCompilerOptions(corpus.command('sample'))
    .description('compile a sample corpus; all but leveldb, re2 and zstd are recorded programs')
    .addArgument(new Argument('<name>').choices(SAMPLE_NAMES))
    .requiredOption('--out <dir>', 'a new or empty folder')
    .addOption(choice('--opt-level <level>', 'O2 suits register allocation (default: Oz)', OPT_LEVELS))
    .action(sample);

  withCompilerOptions(corpus.command('suite'))
    .description('record the suite of real projects, or some of them; run it again to resume')
    .option('--out <dir>', 'gets a corpus for each project')
    .option('--only <names...>', 'these projects, with commas or spaces between them')
    .addOption(choice('--split <splits...>', 'the projects of these splits', SUITE_SPLITS))
    .option('--list', 'name the projects, and build nothing')
    .option('--json', 'print the projects as JSON')
    .action(suite);

  withCompilerOptions(corpus.command('extract'))
    .description('make a corpus from a build')
    .argument(
      '<input...>',
      "compile_commands.json, Bazel's aquery JSON, a folder of objects or bitcode, an archive, a program, a linker parameter file, or corpora to combine",
    )
    .requiredOption('--out <dir>', 'a new or empty folder')
    .addOption(choice('--opt-level <level>', "compile sources at this level (default: the build's own)", OPT_LEVELS))
    .option('--flag <flag>', 'give clang one more flag, as in --flag=--sysroot=DIR; may be repeated', collect)
    .option('--json', 'print the report as JSON')
    .action(extract);

  addProfileCommand(corpus);

  corpus
    .command('scan')
    .description('check a corpus, and give the cause for each module that cannot be used')
    .argument('<dir>', 'a folder with a corpus_description.json')
    .option('--subset <file>', 'check only the modules that this list names')
    .option('--clang <path>', 'the clang that must be able to read the bitcode')
    .option('--json', 'print every module as JSON')
    .action(scan);
}

async function sample(
  name: SampleName,
  { out, clang, jobs, optLevel }: OutputOptions & { optLevel?: OptLevel },
): Promise<void> {
  const compiler = await findCompiler(clang);
  printReport(await withProgress((context) => buildSample({ name, out, compiler, jobs, optLevel }, context)));
  (await listPrograms(out, compiler)).programs.forEach(printProgram);
}

async function suite(
  options: Partial<OutputOptions> & { only?: string[]; split?: SuiteSplit[]; list?: boolean },
): Promise<void> {
  const { out, jobs, json, list } = options;
  const projects = chooseProjects(options.only?.flatMap((names) => names.split(',')).filter(Boolean), options.split);
  if (list) {
    if (json) return printJson({ projects: projects.map(describeProject) });
    for (const { name, split, language, target, version, licence, style } of projects) {
      const details = `${style}${target ? `, for ${target}` : ''} (${version}, ${licence})`;
      console.log(`${name.padEnd(18)} ${split.padEnd(11)} ${language.padEnd(4)} ${details}`);
    }
    return;
  }
  if (out === undefined) throw new UserError('Give --out, a folder for the corpora. --list only names the projects.');
  const compiler = await findCompiler(options.clang);
  const outcomes: { name: string; root?: string; error?: string }[] = [];
  for (const project of projects) {
    try {
      const root = await withProgress((context) => buildProject(project, { out, compiler, jobs }, context));
      outcomes.push({ ...describeProject(project), root });
      if (!json) (await listPrograms(root, compiler)).programs.forEach(printProgram);
    } catch (error) {
      // What one project lacks, such as a target's headers, need not stop the others.
      if (!(error instanceof UserError)) throw error;
      outcomes.push({ ...describeProject(project), error: error.message });
      console.error(`${project.name} was not built. ${error.message}`);
    }
  }
  const failed = outcomes.filter(({ error }) => error).map(({ name }) => name);
  if (json) printJson({ projects: outcomes });
  else console.log(`${countOf(projects.length - failed.length, 'project')} in ${out}`);
  if (failed.length > 0)
    throw new UserError(`Not built: ${failed.join(', ')}. Correct the causes listed, and run the command again.`);
}

async function extract(
  inputs: string[],
  options: OutputOptions & { optLevel?: OptLevel; flag?: string[] },
): Promise<void> {
  const { out, jobs, optLevel, flag: extraFlags } = options;
  const compiler = await findCompiler(options.clang);
  const report = await withProgress((context) =>
    extractCorpus({ inputs, out, compiler, jobs, optLevel, extraFlags }, context),
  );
  if (options.json) printJson(report);
  else printReport(report);
}

async function scan(folder: string, options: { subset?: string; clang?: string; json?: boolean }): Promise<void> {
  const compiler = await findCompiler(options.clang).catch((error: unknown) => {
    if (options.clang) throw error;
    console.error('No usable clang was found, so the version of the bitcode is not checked.');
    return undefined;
  });
  const subset = options.subset === undefined ? undefined : await readSubsetFile(options.subset);
  const scanned = await withProgress((context) => scanCorpus(folder, { compiler, subset, ...context }));
  const { root, hasThinlto, warnings } = scanned;
  const modules = scanned.modules.map(({ name, bitcodeBytes }) => ({ name, bitcodeBytes }));
  const problems = [
    ...scanned.problems,
    ...scanned.unknown.map((name) => ({ name, reason: 'the corpus has no such module' })),
  ];
  const { programs, programProblems } = await listPrograms(root, compiler);
  if (options.json) {
    printJson({ root, hasThinlto, modules, problems, warnings, programs, programProblems });
  } else {
    printFindings('Unusable', problems, warnings);
    printFindings('Unusable program', programProblems, []);
    programs.forEach(printProgram);
    const bitcode = countOf(sum(modules.map(({ bitcodeBytes }) => bitcodeBytes)), 'byte');
    const kind = hasThinlto ? 'usable ThinLTO module' : 'usable module';
    console.log(
      `${countOf(modules.length, kind)}, ${bitcode} of bitcode, ${countOf(problems.length + programProblems.length, 'problem')}`,
    );
  }
  if (modules.length === 0) throw new UserError(`No module of ${root} can be used. Correct the causes listed.`);
}

function printJson(value: object): void {
  console.log(JSON.stringify({ version: 1, ...value }, null, 2));
}

function printReport({ root, modules, skipped, warnings }: ExtractionReport): void {
  printFindings('Skipped', skipped, warnings);
  console.log(
    `${countOf(modules, 'module')} in ${root}${skipped.length > 0 ? `, ${countOf(skipped.length, 'file')} skipped` : ''}`,
  );
}

function printProgram({ name, kind, lto, linker, modules, text, copiedInputs }: ProgramListing): void {
  const link = `${LINKER_TITLES[linker]}, ${LTO_TITLES[lto]}`;
  const size = `${countOf(text, 'byte')} of text from ${countOf(modules.length, 'module')}`;
  console.log(`${KIND_TITLES[kind]} ${name}: ${size} (${link})`);
  if (copiedInputs.length > 0)
    console.log(`  ${countOf(copiedInputs.length, 'other input')}, used unchanged: ${examplesOf(copiedInputs)}`);
}

function examplesOf(names: string[]): string {
  return names.slice(0, EXAMPLES_SHOWN).join(', ') + (names.length > EXAMPLES_SHOWN ? ', ...' : '');
}

function printFindings(label: string, problems: ModuleProblem[], warnings: CorpusWarning[]): void {
  for (const { name, reason } of problems) console.log(`${label} ${name}: ${reason}`);
  for (const { message, modules } of warnings) {
    console.log(`Warning: ${message}\n  ${countOf(modules.length, 'module')}: ${examplesOf(modules)}`);
  }
}
