import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { tinyCorpus } from '../../support/tiny-corpus';
import { LEARNERS, tinyConfig, Trial } from '../../support/trials';

const [corpus, compiler] = await Promise.all([tinyCorpus(), findCompiler()]);

test.each(LEARNERS)(
  'a %s run of the first release resumes, and its best score does not compete as it was stored',
  async (learner) => {
    const trial = new Trial(tinyConfig(corpus));
    const { run } = trial;
    cpSync(path.resolve(`test/fixtures/runs/v1-${learner}`), run.root, { recursive: true });
    const stored = (name: string) => JSON.parse(readFileSync(run.file(name), 'utf8'));
    const change = (name: string, fields: object) =>
      writeFileSync(run.file(name), JSON.stringify({ ...stored(name), ...fields }));
    const [{ step, best }, history] = [stored('state.json'), await run.metrics()];
    change('config.json', { corpora: [{ path: corpus }] });
    // The bitcode, and so its digest, differs from one clang to the next.
    change('setup.json', {
      compiler,
      modules: stored('setup.json').modules.map((module: object) => ({ ...module, digest: undefined })),
    });
    change('state.json', { best: { ...best, reward: 0.9 } });

    const { stderr } = await trial.finish('--steps', String(step + 1));
    expect(stderr).toContain(`The linked figures up to step ${step} are`);
    expect((await run.metrics()).slice(0, -1)).toEqual(history);
    expect(stored('state.json').best.reward).toBe((await run.result())!.splits.validation!.linked.reward);
    expect((await trial.finish()).stderr).not.toContain('The linked figures');
  },
);
