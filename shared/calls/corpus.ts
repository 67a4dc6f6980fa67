import * as z from 'zod';
import { type Calls, takes } from '../call';
import {
  CORPUS_LIMITS,
  type CorpusListing,
  type ExtractionReport,
  OPT_LEVELS,
  type ProgramListings,
  type SampleName,
  type SuiteProject,
} from '../corpus';
import { type FlagRules, flagRulesSchema } from '../flag-rules';
import { type ProfileReport, profileRequestSchema } from '../profile';
import { type RecordRecipe, type RecordReport, recordRequestSchema } from '../record-recipes';

export interface SampleInfo {
  name: SampleName;
  title: string;
  summary: string;
  /** Whether it is already compiled for the current clang. */
  built: boolean;
  /** One of the few that a newcomer is offered first. */
  featured: boolean;
  project?: SuiteProject;
}

export interface RecentCorpus {
  root: string;
  modules: number;
  /** Those that it was last opened with. */
  flagRules: FlagRules;
  /** Whether the folder still holds a corpus. */
  present: boolean;
}

export interface SavedSubset {
  name: string;
  modules: number;
}

export const SUBSET_NAME_LENGTH = 100;

const root = z.string().trim().min(1);
const subsetKey = { root, name: z.string().trim().min(1).max(SUBSET_NAME_LENGTH) };

export const corpusCalls = {
  /** Scans a corpus and adds it to the recent ones. Without `flagRules`, those that it was last opened with apply. */
  'corpus.open': takes(z.object({ path: root, flagRules: flagRulesSchema.optional() })).gives<CorpusListing>(),
  /** The recorded programs in a folder: none if it is no recorded corpus. */
  'corpus.programs': takes(z.object({ path: root })).gives<ProgramListings>(),
  'corpus.recent': takes(z.void()).gives<RecentCorpus[]>(),
  /** Takes a corpus off the recent list. Its folder and its subsets stay. */
  'corpus.forget': takes(z.object({ root })).gives<void>(),

  'corpus.samples': takes(z.void()).gives<SampleInfo[]>(),
  /** Compiles a sample into the data folder, or answers at once if it is there. */
  'corpus.sample': takes(
    z.object({ name: z.string(), optLevel: z.enum(OPT_LEVELS).optional() }),
  ).gives<ExtractionReport>(),
  /** Without `out`, the corpus goes into the data folder. */
  'corpus.extract': takes(
    z.object({
      inputs: z.array(root).min(1),
      out: root.optional(),
      optLevel: z.enum(OPT_LEVELS).optional(),
      extraFlags: z.array(z.string()).optional(),
    }),
  ).gives<ExtractionReport>(),
  /** The commands that `corpus.record` would run. */
  'corpus.recordRecipe': takes(recordRequestSchema).gives<RecordRecipe>(),
  /** Builds a project under the recording launcher. It needs consent. */
  'corpus.record': takes(recordRequestSchema).gives<RecordReport>(),
  /** Makes a corpus of a program's hot functions. Without `out`, it goes into the data folder. */
  'corpus.profile': takes(profileRequestSchema).gives<ProfileReport>(),

  'corpus.subsets': takes(z.object({ root })).gives<SavedSubset[]>(),
  'corpus.loadSubset': takes(z.object(subsetKey)).gives<string[]>(),
  'corpus.saveSubset': takes(
    z.object({ ...subsetKey, modules: z.array(z.string()).min(1).max(CORPUS_LIMITS.modules) }),
  ).gives<void>(),
  /** Gives the names that the subset held, so that the deletion can be undone. */
  'corpus.deleteSubset': takes(z.object(subsetKey)).gives<string[]>(),
} satisfies Calls;
