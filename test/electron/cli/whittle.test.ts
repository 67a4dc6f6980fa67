import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { whittle, whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';

describe('whittle', () => {
  it('lists every command', async () => {
    const listed = [...(await whittleOk(['--help'])).matchAll(/^ {2}([a-z]+) /gm)].map((match) => match[1]);
    expect(listed).toEqual(expect.arrayContaining(['doctor', 'corpus', 'train', 'export', 'evaluate', 'cc', 'serve']));
  });

  it.each([
    [['docter'], /Did you mean doctor/],
    [['serve', '--port', 'eighty'], /whole number from 0 to 65535/],
    [['doctor', '--use', '/no/such/clang'], /^whittle: There is no program at \/no\/such\/clang/],
  ])('fails on %j with a message and no stack', async (args, message) => {
    const { exitCode, stdout, stderr } = await whittle(args);
    expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

describe('whittle doctor', () => {
  it('finds a clang and each tool', async () => {
    const report = JSON.parse(await whittleOk(['doctor', '--json']));
    expect(report.ok).toBe(true);
    expect(report.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['ld.lld', 'llvm-size']));
    expect([report.clang, ...report.tools].filter(({ path }) => !existsSync(path))).toEqual([]);
    expect(await whittleOk(['doctor'])).toContain(report.clang.path);
  });

  // On macOS, Homebrew's clang is found whatever the PATH.
  it.runIf(process.platform === 'linux')('gives the command to install where there is no clang', async () => {
    const { exitCode, stdout, stderr } = await whittle(['doctor', '--json'], {
      env: { PATH: tempFolder(), XDG_CACHE_HOME: tempFolder() },
    });
    const report = JSON.parse(stdout);
    expect(exitCode).toBe(1);
    expect(report).toMatchObject({ ok: false, candidates: [], install: expect.stringContaining('clang') });
    expect(stderr).toContain(report.install);
  });
});
