import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { grantConsent } from '../../../../electron/consent';
import { valueOf } from '../../../../electron/corpus/flags';
import type { ConsentNeeded } from '../../../../shared/consent';
import { optionalProgram } from '../../../support/tools';
import { callingSource, extract, projectWith } from '../fixtures';

const [gcc, avrGcc] = await Promise.all(['gcc', 'avr-gcc'].map(optionalProgram));
const tripleOf = ({ flags }: { flags: string[] }) => valueOf(flags, '-triple');

it.skipIf(!avrGcc)("a cross GCC's project gets its target and its own C library", async () => {
  const project = projectWith([{ command: 'avr-gcc -mmcu=atmega328p -Os -c a.c' }], {
    'a.c': `#include <avr/io.h>\n#include <string.h>\n_Static_assert(RAMEND == 0x8ff, "");\n${callingSource('a')}`,
  });
  const { modules, warnings } = await extract(project);
  expect([tripleOf(modules[0]), valueOf(modules[0].flags, '-target-cpu'), warnings]).toEqual(['avr', 'atmega328p', []]);
});

it.skipIf(!gcc)('a compiler off the PATH is run only with consent, and gives its ABI and its headers', async () => {
  const abi = 'enum e { e }; _Static_assert(sizeof(enum e) == SIZE && (char)-1 > 0 && sizeof(L"") == 2, "");';
  const project = projectWith(
    [
      { command: 'tools/board-cc -DSIZE=1 -Os -c a.c' },
      { command: 'tools/board-cc -DSIZE=4 -fno-short-enums -Os -c a.c -o b.o' },
    ],
    {
      'a.c': `#include <board.h>\n${abi}\n${callingSource('a')}`,
      'tools/include/board.h': '#include <stddef.h>',
      'tools/board-cc': `#!/bin/sh\nhere=$(dirname "$0"); touch "$here/ran"
        exec gcc -fshort-enums -funsigned-char -fshort-wchar -fno-pie -idirafter "$here/include" "$@"`,
    },
  );
  chmodSync(path.join(project, 'tools/board-cc'), 0o755);
  const { risks } = (await extract(project).catch((error) => error)) as ConsentNeeded;
  expect(risks.map(({ words }) => words)).toEqual([[path.join(project, 'tools/board-cc')]]);
  expect(existsSync(path.join(project, 'tools/ran'))).toBe(false);
  await grantConsent(risks);
  const { modules, skipped } = await extract(project);
  expect([modules.map(({ flags }) => valueOf(flags, '-mrelocation-model')), skipped]).toEqual([
    ['static', 'static'],
    [],
  ]);
});

it.skipIf(!gcc)("a project's own specs file needs consent, even with an installed compiler", async () => {
  const project = projectWith([{ command: 'gcc --specs=./own.specs -Os -c a.c' }]);
  await expect(extract(project)).rejects.toThrow(/own\.specs[^]*--trust/);
});

it('a compiler that is not here gives the target of its name with a warning, or is refused', async () => {
  const compilers = ['avr-gcc -mmcu=atmega328p', 'msp430-gcc', 'em++', 'rx-elf-gcc', 'iccarm'];
  const project = projectWith(
    compilers.map((compiler, at) => ({ command: `/absent/${compiler} -Os -c a.c -o ${at}.o` })),
  );
  const { modules, warnings, reasons } = await extract(project);
  expect(modules.map(tripleOf)).toEqual(['avr', 'msp430', 'wasm32-unknown-emscripten']);
  expect(warnings.filter(({ message }) => message.includes('is not on this machine'))).toHaveLength(3);
  expect(reasons).toEqual({ '3.o': expect.stringContaining('rx'), '4.o': expect.stringMatching(/iccarm.*--target/) });

  const named = projectWith([{ command: 'iccarm -Os -c a.c' }]);
  expect((await extract(named, { extraFlags: ['--target=thumbv7m-none-eabi'] })).modules.map(tripleOf)).toEqual([
    'thumbv7m-unknown-none-eabi',
  ]);
});
