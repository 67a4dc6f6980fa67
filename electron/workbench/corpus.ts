import type { Handlers } from '../../shared/call';
import type { corpusCalls } from '../../shared/calls/corpus';
import type { RecordRecipe, RecordRequest } from '../../shared/record-recipes';
import { findCompiler } from '../compiler/toolchain';
import { corpusRoot } from '../corpus/description';
import { defaultFolder, extractCorpus } from '../corpus/extract/extract';
import { openCorpus } from '../corpus/listing';
import { listPrograms } from '../corpus/program';
import { forgetCorpus, recentCorpora } from '../corpus/recent';
import { recipeFor, runBuild } from '../corpus/record/run-build';
import { buildOwnSample, isBuilt, sampleFolder, SAMPLES } from '../corpus/samples/samples';
import { deleteSubset, listSubsets, loadSubset, saveSubset } from '../corpus/saved-subsets';
import { profileCorpus } from '../evaluation/profile/profile-corpus';
import { findLauncherSetup } from '../export/launcher-setup';
import { inTurn } from '../in-turn';
import { expandHome } from '../paths';

async function recipeOf({ folder, out, ...request }: RecordRequest): Promise<RecordRecipe> {
  return recipeFor({ ...request, folder: expandHome(folder), out: out && expandHome(out) }, await findLauncherSetup());
}

export const corpusHandlers: Handlers<typeof corpusCalls> = {
  'corpus.open': ({ path, flagRules }, context) => openCorpus(expandHome(path), flagRules, context),
  'corpus.programs': ({ path }) => listPrograms(expandHome(path)),
  'corpus.recent': recentCorpora,
  'corpus.forget': ({ root }) => forgetCorpus(root),

  async 'corpus.samples'() {
    const compiler = await findCompiler().catch(() => undefined);
    return Promise.all(
      SAMPLES.map(async ({ name, ...sample }) => ({
        name,
        ...sample,
        built: compiler !== undefined && (await isBuilt({ name, compiler, out: sampleFolder(name, compiler) })),
      })),
    );
  },
  async 'corpus.sample'({ name, optLevel }, context) {
    const compiler = await findCompiler();
    // A build takes every core, and a second request for the same sample then finds it done.
    return inTurn('sample', () => buildOwnSample({ name, compiler, optLevel }, context));
  },
  async 'corpus.extract'(request, context) {
    const inputs = request.inputs.map(expandHome);
    const out = request.out === undefined ? defaultFolder(inputs[0]) : expandHome(request.out);
    return extractCorpus({ ...request, inputs, out, compiler: await findCompiler() }, context);
  },
  'corpus.recordRecipe': recipeOf,
  'corpus.record': async (request, context) => runBuild(await recipeOf(request), context),
  'corpus.profile'({ corpus: named, out, directory = '~', profdata, ...request }, context) {
    const corpus = corpusRoot(expandHome(named));
    const places = {
      out: out === undefined ? defaultFolder(`${corpus}-hot`) : expandHome(out),
      directory: expandHome(directory),
      profdata: profdata && expandHome(profdata),
    };
    return profileCorpus({ ...request, ...places, corpus }, context);
  },

  'corpus.subsets': ({ root }) => listSubsets(root),
  'corpus.loadSubset': ({ root, name }) => loadSubset(root, name),
  'corpus.saveSubset': ({ root, name, modules }) => saveSubset(root, name, modules),
  'corpus.deleteSubset': ({ root, name }) => deleteSubset(root, name),
};
