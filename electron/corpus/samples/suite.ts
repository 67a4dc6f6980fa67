// The suite: real projects, each recorded with its link. A policy's design may see the training and validation projects only.
import * as z from 'zod';
import { SUITE_SPLITS, type SuiteProject } from '../../../shared/corpus';
import manifest from './suite.json' with { type: 'json' };

const words = z.array(z.string());

const projectSchema = z.strictObject({
  title: z.string(),
  version: z.string(),
  licence: z.string(),
  language: z.enum(['C', 'C++']),
  split: z.enum(SUITE_SPLITS),
  style: z.string(),
  /** Where the sources come from: Debian's copy of a release, or else the npm package of a library in the catalogue. */
  debian: z.strictObject({ tarball: z.string(), sha256: z.hash('sha256'), flat: z.boolean().optional() }).optional(),
  library: z.enum(['leveldb', 'zstd']).optional(),
  /** A source that comes with Whittle, for a library that has no program. */
  main: z.string().optional(),
  /** Globs within the sources. */
  sources: words,
  ignore: words.default([]),
  flags: words,
  /** What a configure step would write: each header's macros. */
  headers: z.record(z.string(), words).default({}),
  libraries: words.default([]),
  /** Without it, the executable has the project's name. */
  executable: z.string().optional(),
  shared: z.boolean().default(false),
  target: z.enum(['aarch64-linux-gnu', 'arm-linux-gnueabihf']).optional(),
});

export type Project = z.infer<typeof projectSchema> & { name: string };

export const SUITE: Project[] = Object.entries(manifest).map(([name, entry]) => ({
  name,
  ...projectSchema.parse(entry),
}));

export function projectNamed(name: string): Project | undefined {
  return SUITE.find((project) => project.name === name);
}

/** A project without the way to build it. */
export function describeProject({
  name,
  title,
  version,
  licence,
  language,
  split,
  style,
  target,
}: Project): SuiteProject {
  return { name, title, version, licence, language, split, style, target };
}
