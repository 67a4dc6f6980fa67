import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import type { CallContext } from '../../../shared/call';
import type { SampleInfo } from '../../../shared/calls/corpus';
import type { ExtractionReport, OptLevel, SampleName } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import type { Compiler } from '../../compiler/toolchain';
import { readJson, writeJson } from '../../files';
import { homePath } from '../../paths';
import { readDescription } from '../description';
import type { Candidate } from '../extract/candidate';
import { recompile } from '../extract/recompile';
import { staged } from '../extract/staging';
import { writeCorpus } from '../extract/write-corpus';
import { scanCorpus } from '../scan';
import {
  CHECK_HEADERS,
  recordSample,
  requireRecordableHere,
  type SampleBuild,
  type SampleReport,
} from './recorded-sample';
import { filesToCompile, LIBRARIES, type LibraryName, writeLibrary, writeProject } from './sources';
import { describeProject, projectNamed, SUITE } from './suite';

const KEYS_SUMMARY = 'A C++ program on LevelDB, recorded with its real link. Comes with Whittle.';

export const SAMPLES: Omit<SampleInfo, 'built'>[] = [
  ...SUITE.map((project) => {
    const { name, title, style } = project;
    const featured = name === 'keys';
    return { name, title, summary: featured ? KEYS_SUMMARY : style, featured, project: describeProject(project) };
  }),
  ...Object.entries(LIBRARIES).map(([name, { title, summary }]) => ({ name, title, summary, featured: true })),
];
export const SAMPLE_NAMES: SampleName[] = SAMPLES.map(({ name }) => name);

const STAMP_FILE = 'sample.json';
const FOR_SIZE: OptLevel = 'Oz';
const stampSchema = z.object({
  version: z.literal(1),
  sample: z.string(),
  package: z.string(),
  compiler: z.string(),
  optLevel: z.string().default(FOR_SIZE),
});

export interface SampleRequest {
  name: SampleName;
  out: string;
  compiler: Compiler;
  jobs?: number;
  optLevel?: OptLevel;
}

/** Where the window keeps a sample. Bitcode suits the compiler that made it, so each version has its own. */
export function sampleFolder(name: SampleName, compiler: Compiler, optLevel = FOR_SIZE): string {
  return homePath('samples', `clang-${compiler.version}`, optLevel === FOR_SIZE ? name : `${name}-${optLevel}`);
}

/** The pinned package that a sample's sources come from. */
function packageOf(name: SampleName): string {
  const project = projectNamed(name);
  return project?.debian?.tarball ?? LIBRARIES[project?.library ?? (name as LibraryName)].package;
}

/** Whether the folder holds this sample, with every module usable. */
export async function isBuilt({ name, out, compiler, optLevel = FOR_SIZE }: SampleRequest): Promise<boolean> {
  const stamp = await readJson(path.join(out, STAMP_FILE), stampSchema).catch(() => undefined);
  const fits =
    stamp?.sample === name &&
    stamp.package === packageOf(name) &&
    stamp.compiler === compiler.version &&
    stamp.optLevel === optLevel;
  return (
    fits &&
    scanCorpus(out).then(
      ({ problems }) => problems.length === 0,
      () => false,
    )
  );
}

/** Builds a sample in the data folder. One that is damaged or out of date is moved aside, since its sources may have been edited. */
export async function buildOwnSample(
  request: Omit<SampleRequest, 'out'>,
  context: CallContext,
): Promise<ExtractionReport> {
  const out = sampleFolder(request.name, request.compiler, request.optLevel);
  if (SAMPLE_NAMES.includes(request.name) && existsSync(out) && !(await isBuilt({ ...request, out }))) {
    await rm(`${out}.old`, { recursive: true, force: true });
    await rename(out, `${out}.old`);
  }
  return buildSample({ ...request, out }, context);
}

/** Compiles a sample's sources into `out`, unless it is there already. The sources and licences stay in `out/source`. */
export async function buildSample(request: SampleRequest, context: CallContext): Promise<ExtractionReport> {
  const { name, compiler, jobs, optLevel = FOR_SIZE } = request;
  if (!SAMPLE_NAMES.includes(name))
    throw new UserError(`There is no sample named ${name}. The samples are ${SAMPLE_NAMES.join(', ')}.`);
  const root = path.resolve(request.out);
  if (await isBuilt(request))
    return { root, modules: (await readDescription(root)).modules.length, skipped: [], warnings: [] };

  const project = projectNamed(name);
  const library = LIBRARIES[name as LibraryName];
  const sample = project ?? library;
  if (project) await requireRecordableHere(project, compiler);
  const report = await staged(root, async (folder) => {
    context.report({ activity: `Fetching ${sample.title}`, done: 0, total: 1 });
    const directory = path.join(folder, 'source');
    if (project) await writeProject(project, directory, context.signal);
    else await writeLibrary(name as LibraryName, directory, context.signal);

    const files = await filesToCompile(sample, directory);
    const flags = [`-${optLevel}`, '-ffile-compilation-dir=.'];
    const build = {
      folder,
      directory,
      files,
      flags,
      compiler,
      jobs,
      activity: `Compiling ${sample.title}`,
      ...context,
    };
    const written = project
      ? await recordSample(build, project)
      : await extractSample({
          ...build,
          flags: [...library.flags, ...(library.platformFlags[process.platform] ?? []), ...flags],
        });
    const stamp = { version: 1, sample: name, package: packageOf(name), compiler: compiler.version, optLevel };
    await writeJson(path.join(folder, STAMP_FILE), stamp);
    return written;
  });
  return { root, ...report };
}

async function extractSample({ folder, directory, files, flags, ...rest }: SampleBuild): Promise<SampleReport> {
  const settings = { ...rest, extraFlags: [] };
  const candidates = files.map((file): Candidate => ({
    name: `${file}.o`,
    writeBitcode: (stem, warn) =>
      recompile(
        { args: [...flags, file], directory, source: path.join(directory, file) },
        `${stem}.bc`,
        settings,
        warn,
      ),
  }));
  const written = await writeCorpus(folder, { candidates, skipped: [] }, { ...settings, probe: false });
  const [first] = written.skipped;
  if (first) throw new UserError(`${first.name}: ${first.reason}\n${CHECK_HEADERS}`);
  return written;
}
