// An exported plan. The files that clang reads are the plan itself, and plan.json only lists them.
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod/mini';
import { UserError } from '../../../shared/errors';
import { splitResponseFile } from '../../compiler/response-files';
import { hash } from '../../file-identity';
import { ifPresent, readJson, readText, writeWhole } from '../../files';
import { isPlanOption } from './options';
import { ATTRIBUTES, type KeptCall, type Plan, PLAN_FILE, type Tuning } from './plan';
import { compileFlags, filesOf, linkerFlags } from './tuning-flags';

export type UnitKind = 'modules' | 'programs';

const lto = z.enum(['none', 'thin', 'full']);
export const staysInPlan = (unit: string): boolean => !/(^|\/)(\.\.|)(\/|$)/.test(unit);
const name = z.string().check(z.refine(staysInPlan, 'it leads outside the plan'));
const indexSchema = z.object({
  version: z.literal(1, 'this Whittle reads version 1 plans: a later one needs a newer Whittle'),
  compiler: z.string(),
  modules: z.array(z.object({ name, source: z.string(), lto })),
  programs: z.array(z.object({ name, lto, linker: z.enum(['lld', 'gnu']) })),
});
export type PlanIndex = z.infer<typeof indexSchema>;

const KEPT_CALL = /^plan: '([^']+)' will not be inlined into '([^']+)' at callsite ([^;]+);$/;
const EXPORT_AGAIN = 'Undo the change, or export the plan again.';

/** The path of a unit's files, less their extensions. */
export function stemOf(folder: string, kind: UnitKind, unit: string): string {
  return path.resolve(folder, kind, unit);
}

/** The lines of a unit's clang configuration file. */
function configOf(kind: UnitKind, unit: string, tuning: Tuning): string[][] {
  const stem = `<CFGDIR>/${path.basename(unit)}`;
  if (kind === 'programs') return linkerFlags(tuning, stem).map((word) => ['-Xlinker', word]);
  const [first, ...pairs] = compileFlags(tuning, stem);
  const index = `<CFGDIR>/${'../'.repeat(unit.split('/').length)}${PLAN_FILE}`;
  return [
    // The object then depends on the plan, for Make and Ninja.
    ['-Xclang', `-fdepfile-entry=${index}`],
    ...(first ? [[first]] : []),
    ...pairs.flatMap((word, at) => (at % 2 === 0 ? [[word, pairs[at + 1]]] : [])),
  ];
}

/** Leaves alone a file that is as it should be, and deletes the files of an earlier plan that this one lacks. */
export async function writePlan(folder: string, plan: Plan): Promise<void> {
  const files = new Map<string, string>();
  for (const kind of ['modules', 'programs'] as const) {
    for (const { name: unit, tuning } of plan[kind]) {
      const own = Object.entries(filesOf(tuning));
      const quoted = (word: string): string => (/[\s"'\\#]/.test(word) ? `"${word.replace(/["\\]/g, '\\$&')}"` : word);
      const lines = configOf(kind, unit, tuning).map((words) => words.map(quoted).join(' '));
      // ccache hashes this file, and not those that it names.
      if (own.length > 0) lines.push(`# ${hash(own.join(), 16)}`);
      own.push(['cfg', lines.map((line) => `${line}\n`).join('')]);
      for (const [extension, text] of own) files.set(`${stemOf(folder, kind, unit)}.${extension}`, text);
    }
  }
  const [modules, programs] = [plan.modules, plan.programs].map((units) => units.map(({ tuning: _, ...unit }) => unit));
  const index = {
    version: 1,
    compiler: plan.compiler,
    digest: hash([...files.values()].join(), 16),
    modules,
    programs,
  };
  files.set(path.resolve(folder, PLAN_FILE), `${JSON.stringify(index, null, 2)}\n`);

  const earlier = (await ifPresent(readdir(folder, { recursive: true }))) ?? [];
  for (const [file, text] of files) if (text !== (await ifPresent(readText(file)))) await writeWhole(file, text);
  for (const file of earlier.filter((each) => /^(modules|programs)\/.*\.(cfg|csv|replay)$/s.test(each)))
    if (!files.has(path.resolve(folder, file))) await rm(path.join(folder, file));
}

export function readPlanIndex(folder: string): Promise<PlanIndex> {
  return readJson(path.join(folder, PLAN_FILE), indexSchema);
}

export async function readPlan(folder: string): Promise<Plan> {
  const { compiler, modules, programs } = await readPlanIndex(folder);
  const plan: Plan = { compiler, modules: [], programs: [] };
  for (const unit of modules) plan.modules.push({ ...unit, tuning: await readTuning(folder, 'modules', unit.name) });
  for (const unit of programs) plan.programs.push({ ...unit, tuning: await readTuning(folder, 'programs', unit.name) });
  return plan;
}

/** Refuses anything that a search could not have written, so that somebody else's plan is data, and runs nothing. */
export async function readTuning(folder: string, kind: UnitKind, unit: string): Promise<Tuning> {
  const stem = stemOf(folder, kind, unit);
  const config = await linesOf(`${stem}.cfg`);
  const words = splitResponseFile(config.filter((line) => !line.trimStart().startsWith('#')).join('\n'));
  const linesIfNamed = async (extension: string): Promise<string[]> =>
    words.some((word) => word.endsWith(`.${extension}`)) ? linesOf(`${stem}.${extension}`) : [];
  const refuse = (extension: string, text: string): never => {
    throw new UserError(
      `${stem}.${extension} has "${text.slice(0, 200)}", which is no part of a plan. ${EXPORT_AGAIN}`,
    );
  };

  const tuning: Tuning = {
    options: words.map((word) => word.replace(/^-plugin-opt=/, '')).filter(isPlanOption),
    attributes: (await linesIfNamed('csv')).map((line) => {
      const [, subject, attribute] = /^([\w.$]+),(.*)$/.exec(line) ?? [];
      return Object.values<string>(ATTRIBUTES).includes(attribute) ? [subject, attribute] : refuse('csv', line);
    }),
    keptCalls: (await linesIfNamed('replay')).map((line): KeptCall => {
      const [, callee, caller, site] = KEPT_CALL.exec(line) ?? refuse('replay', line);
      return { callee, caller, site };
    }),
  };
  const expected = configOf(kind, unit, tuning).flat();
  const strayAt = words.findIndex((word, at) => word !== expected[at]);
  if (strayAt >= 0) refuse('cfg', words.slice(strayAt, strayAt + 2).join(' '));
  if (words.length < expected.length) throw new UserError(`${stem}.cfg lacks "${expected.at(-1)}". ${EXPORT_AGAIN}`);
  return tuning;
}

async function linesOf(file: string): Promise<string[]> {
  const text = await ifPresent(readText(file));
  if (text === undefined) throw new UserError(`${file} is missing. Restore it, or export the plan again.`);
  return text.split(/\r?\n/).filter((line) => line !== '');
}
