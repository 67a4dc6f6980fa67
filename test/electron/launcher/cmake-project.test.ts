import { readFileSync } from 'node:fs';
import { cp, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { readObject } from '../../../electron/compiler/objects/read-object';
import { findCompiler, findTool } from '../../../electron/compiler/toolchain';
import { policyRecipes } from '../../../shared/policy-recipes';
import { CLI, whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { optionalProgram } from '../../support/tools';

const cmake = await optionalProgram('cmake');
const REPORT = 'cash=-55 food=25 rent=30 ';

test.skipIf(!cmake)(
  'a CMake project goes through extract, train, export and the launcher, and still runs',
  async () => {
    const cwd = path.join(tempFolder(), 'my ledger');
    await cp(path.join(import.meta.dirname, 'ledger'), cwd, { recursive: true });
    const compiler = await findCompiler();
    const setup = {
      whittle: [process.execPath, CLI],
      clang: compiler.path,
      clangxx: await findTool(compiler, 'clang++'),
    };
    await execa(
      cmake!,
      [
        '-B',
        'build',
        '-DCMAKE_BUILD_TYPE=MinSizeRel',
        '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON',
        `-DCMAKE_C_COMPILER=${setup.clang}`,
        `-DCMAKE_CXX_COMPILER=${setup.clangxx}`,
      ],
      { cwd },
    );

    await whittleOk(['corpus', 'extract', 'build/compile_commands.json', '--opt-level', 'Oz', '--out', 'corpus'], {
      cwd,
    });
    // Four modules leave none to hold out.
    await writeFile(path.join(cwd, 'settings.json'), JSON.stringify({ validationShare: 0, testShare: 0 }));
    await whittleOk(['train', '--corpus', 'corpus', '--config', 'settings.json', '--out', 'run', '--steps', '2'], {
      cwd,
    });
    await whittleOk(['export', 'run', '--out', 'policy'], { cwd });
    // The very commands that the Export tab shows, first without the guard.
    await execa('sh', ['-ec', policyRecipes(path.join(cwd, 'policy'), 'inlining', setup, { guarded: false }).cmake], {
      cwd,
    });

    const checksum = Buffer.from(`${REPORT}\n`).reduce((sum, byte) => (sum + byte) % 251, 0);
    expect((await execa(path.join(cwd, 'build-small/ledger'))).stdout).toBe(`${REPORT}${checksum}`);

    // The build's objects are the policy's, not the heuristic's.
    const { modules } = JSON.parse(
      await whittleOk(['evaluate', '--policy', 'policy', '--corpus', 'corpus', '--json'], { cwd }),
    );
    const built = (name: string) =>
      readObject(readFileSync(path.join(cwd, 'build-small/CMakeFiles/ledger.dir', path.basename(name)))).text;
    expect(modules).toHaveLength(4);
    expect(modules.map(({ name }) => built(name))).toEqual(modules.map(({ policy }) => policy));
    expect(modules.some(({ baseline, policy }) => baseline !== policy)).toBe(true);

    await rm(path.join(cwd, 'build-small'), { recursive: true });
    await execa('sh', ['-ec', policyRecipes(path.join(cwd, 'policy'), 'inlining', setup).cmake], { cwd });
    expect((await execa(path.join(cwd, 'build-small/ledger'))).stdout).toBe(`${REPORT}${checksum}`);
    for (const { name, baseline, policy } of modules)
      expect([baseline, Math.min(baseline, policy)]).toContain(built(name));
  },
);
