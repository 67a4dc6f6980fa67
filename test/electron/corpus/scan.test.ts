import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { faultInBitcode, producerOf } from '../../../electron/corpus/bitcode-header';
import { formatCommand } from '../../../electron/corpus/flags';
import { scanCorpus } from '../../../electron/corpus/scan';
import { workloadOf } from '../../../electron/library/workload';
import { CORPUS_LIMITS } from '../../../shared/corpus';
import { flagRulesSchema } from '../../../shared/flag-rules';
import { whittle } from '../../support/cli';
import { findClang19 } from '../../support/tools';
import { callingSource, clang, compiledSize, compiler, folderWith } from './fixtures';

const sources = folderWith({ 'a.c': callingSource('a') });
await clang(sources, '-Oz', '-c', '-emit-llvm', '-Xclang', '-disable-llvm-passes', 'a.c');
const bitcode = readFileSync(path.join(sources, 'a.bc'));
const BASE = ['-cc1', '-emit-obj', '-Oz'];
const clang19 = await findClang19();

function corpusOf(modules: unknown[], files: Record<string, string | Uint8Array>, more = {}): string {
  return folderWith({ 'corpus_description.json': JSON.stringify({ modules, has_thinlto: false, ...more }), ...files });
}

function moduleFiles(name: string, flags = BASE) {
  return { [`${name}.bc`]: bitcode, [`${name}.cmd`]: formatCommand(flags) };
}

async function flagsAfter(rules: object, flags: string[]) {
  const root = corpusOf(['a.o'], moduleFiles('a.o', [...BASE, ...flags]));
  const { modules, problems } = await scanCorpus(root, { flagRules: flagRulesSchema.parse(rules) });
  return modules[0]?.flags.slice(BASE.length).map((word) => word.replace(root, 'ROOT')) ?? problems[0].reason;
}

describe('scanCorpus', () => {
  it('gives the cause of each bad module and keeps the others', async () => {
    const root = corpusOf(
      ['good.o', 'gone.o', 'no-cmd.o', 'empty.o', 'text.o', 'spaces.o', 'huge.o', 'good.o', null, 'd/last.o'],
      {
        ...moduleFiles('good.o'),
        ...moduleFiles('d/last.o'),
        'no-cmd.o.bc': bitcode,
        'empty.o.bc': bitcode,
        'empty.o.cmd': '',
        ...moduleFiles('text.o'),
        'text.o.bc': 'This file holds prose where bitcode should be.',
        'spaces.o.bc': bitcode,
        'spaces.o.cmd': BASE.join(' '),
        ...moduleFiles('huge.o', [...BASE, 'x'.repeat(CORPUS_LIMITS.commandBytes)]),
      },
    );
    const { modules, problems } = await scanCorpus(root, { compiler });
    expect(modules.map(({ name, bitcodeBytes }) => [name, bitcodeBytes])).toEqual([
      ['good.o', bitcode.length],
      ['d/last.o', bitcode.length],
    ]);
    expect(problems.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
      'gone.o: its .bc file is missing',
      'no-cmd.o: its .cmd file is missing',
      'empty.o: its .cmd file is empty',
      'text.o: its .bc file is not LLVM bitcode',
      'spaces.o: its .cmd file does not separate its flags with NUL bytes',
      'huge.o: its .cmd file is larger than the limit of 1 MiB',
      'good.o: it is listed twice, and is used once',
      'null: its entry in corpus_description.json is not a string',
    ]);
  });

  it("names bitcode that is cut short anywhere, a command in the driver's form, and an empty override", async () => {
    const cuts = [30, 100, bitcode.length >> 1, bitcode.length - 8].map((length) => [`${length}.o`, length] as const);
    const files = Object.assign(
      { ...moduleFiles('driver.o', ['-Oz', '-c']), ...moduleFiles('old.o', BASE.slice(1)), 'bare.o.bc': bitcode },
      ...cuts.map(([name, length]) => ({ ...moduleFiles(name), [`${name}.bc`]: bitcode.subarray(0, length) })),
    );
    const names = ['driver.o', 'old.o', 'bare.o', ...cuts.map(([name]) => name)];
    const { modules, problems } = await scanCorpus(corpusOf(names, files, { global_command_override: [] }));
    expect(modules.map(({ flags }) => flags)).toEqual([BASE]);
    expect(problems.map(({ reason }) => reason)).toEqual(
      ["driver's flags", 'global_command_override .* is empty', ...cuts.map(() => 'cut short')].map((cause) =>
        expect.stringMatching(cause),
      ),
    );
  });

  it('drops the flags of a policy that the build used', async () => {
    const advisor = [
      '-enable-ml-inliner=release',
      '--regalloc-enable-advisor=release',
      '-inliner-interactive-channel-base=/gone/advisor',
    ];
    expect(await flagsAfter({}, [...advisor.flatMap((flag) => ['-mllvm', flag]), '-fno-builtin'])).toEqual([
      '-fno-builtin',
    ]);
  });

  it('refuses names that lead outside the corpus, though the files are there', async () => {
    const names = ['../outside.o', 'd/../../outside.o', '/outside.o'];
    const root = corpusOf([...names, 'a..b.o'], { ...moduleFiles('../outside.o'), ...moduleFiles('a..b.o') });
    const { modules, problems } = await scanCorpus(root);
    expect(modules.map(({ name }) => name)).toEqual(['a..b.o']);
    expect(problems).toEqual(names.map((name) => ({ name, reason: 'its name leads outside the corpus' })));
  });

  it.skipIf(!clang19)('tells bitcode from a newer LLVM by its header', async () => {
    const older = await findCompiler(clang19);
    const root = corpusOf(['a.o'], moduleFiles('a.o'));
    const { problems } = await scanCorpus(root, { compiler: older });
    const isNewer = parseInt(compiler.version) > parseInt(older.version);
    expect(problems.map(({ reason }) => reason)).toEqual(
      isNewer ? [expect.stringContaining(`from LLVM ${compiler.version}`)] : [],
    );
    const workload = workloadOf([{ path: root }], { signal: new AbortController().signal, report() {} }, clang19);
    if (isNewer) await expect(workload).rejects.toThrow('No usable module');
  });

  it('reads the producer of plain and of wrapped bitcode, and survives any damage to it', async () => {
    await clang(sources, '--target=arm64-apple-macos13', '-c', '-emit-llvm', 'a.c', '-o', 'apple.bc');
    const wrapped = readFileSync(path.join(sources, 'apple.bc'));
    expect(wrapped.readUInt32LE(0)).toBe(0x0b17c0de);
    for (const header of [bitcode, wrapped]) expect(producerOf(header)).toContain(`LLVM${compiler.version}`);
    fc.assert(
      fc.property(
        fc.constantFrom(bitcode, wrapped),
        fc.integer({ min: 4, max: 60 }),
        fc.uint8Array(),
        (file, at, noise) => {
          const header = Buffer.concat([file.subarray(0, at), noise, file.subarray(at, 128)]);
          expect(faultInBitcode(header, '1.0.0') ?? 'newer').toContain('newer');
        },
      ),
      { seed: 1 },
    );
  });

  it('names the fault in a description', async () => {
    const scan = (text: string) => scanCorpus(folderWith({ 'corpus_description.json': text }));
    await expect(scan('{"modules": [')).rejects.toThrow(/not valid UTF-8 JSON/);
    await expect(scan('{"modules": []}')).rejects.toThrow(/lists no modules/);
    await expect(scan('{"modules": ["a"], "global_command_override": ["<UNSPECIFIED>"]}')).rejects.toThrow(
      /yet to be filled in/,
    );
    await expect(scan(JSON.stringify({ modules: Array(CORPUS_LIMITS.modules + 1).fill(0) }))).rejects.toThrow(
      /limit of 1,000,000/,
    );
    await expect(scanCorpus(sources)).rejects.toThrow(/Choose a corpus folder/);
    const root = corpusOf(['a.o'], {});
    truncateSync(path.join(root, 'corpus_description.json'), CORPUS_LIMITS.listBytes + 1);
    await expect(scanCorpus(root)).rejects.toThrow(/limit of 256 MiB/);
  });

  it("takes an override in the driver's form, and needs no .cmd then", async () => {
    const root = corpusOf(['a.o'], { 'a.o.bc': bitcode }, { global_command_override: ['-c', '-Os', '-fPIC'] });
    const [module] = (await scanCorpus(root, { compiler })).modules;
    expect(module.flags).toEqual(expect.arrayContaining(['-cc1', '-Os', '-pic-level']));
    expect(await compiledSize(module)).toBeGreaterThan(0);
  });

  it("points ThinLTO's flags at each module's own index", async () => {
    const files = {
      ...moduleFiles('a.o', [...BASE, '-fthinlto-index=elsewhere']),
      'a.o.thinlto.bc': bitcode,
      ...moduleFiles('b.o'),
    };
    const root = corpusOf(['a.o', 'b.o'], files, { has_thinlto: true });
    const { modules, problems } = await scanCorpus(root);
    expect(modules[0].flags).toEqual([
      ...BASE,
      `-fthinlto-index=${root}/a.o.thinlto.bc`,
      '-mllvm',
      '-thinlto-assume-merged',
    ]);
    expect(problems).toEqual([{ name: 'b.o', reason: 'its ThinLTO index (.thinlto.bc) is missing' }]);
  });

  it('leaves out flags that write files and profiles that are missing, so that the module compiles anywhere', async () => {
    const flags = [
      '-fembed-bitcode=all',
      '-split-dwarf-file',
      'a.dwo',
      '-split-dwarf-output',
      'gone/a.dwo',
      '-dependency-file',
      'gone/a.d',
      '-MT',
      'a.o',
      '-sys-header-deps',
      '-ivfsoverlay',
      'gone.yaml',
      '-fprofile-sample-use=gone.prof',
      '-ffunction-sections',
    ];
    const root = corpusOf(['a.o'], moduleFiles('a.o', [...BASE, ...flags]));
    const { modules, warnings } = await scanCorpus(root);
    expect(modules[0].flags).toEqual([...BASE, '-ffunction-sections']);
    expect(warnings).toEqual([{ message: expect.stringContaining('gone.prof is missing'), modules: ['a.o'] }]);
    expect(await compiledSize(modules[0])).toBeGreaterThan(0);
    expect(readdirSync(root)).toHaveLength(3);
  });

  it('can be cancelled', async () => {
    await expect(scanCorpus(corpusOf(['a.o'], {}), { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
  });
});

describe('flag rules', () => {
  it.each([
    [{ delete: ['-target-cpu'] }, ['-target-cpu', 'x', '-w'], ['-w']],
    [{ delete: ['-debug-info'] }, ['-debug-info-kind=limited', '-w'], ['-w']],
    [{ delete: ['-faddrsig'] }, ['-faddrsig', '-w'], ['-w']],
    [{ delete: ['-target-feature'] }, ['-target-feature', '-sse', '-target-feature', '+avx', '-w'], ['-w']],
    [{ delete: ['-inline-threshold'] }, ['-mllvm', '-inline-threshold=5', '-w'], ['-w']],
    [{ delete: ['-mllvm'] }, ['-mllvm', '-inline-threshold=5', '-w'], ['-w']],
    [{ replace: { '-target-cpu': 'y' } }, ['-target-cpu', 'x', '-w'], ['-target-cpu', 'y', '-w']],
    [{ replace: { '-std': 'c11' } }, ['-std=c99'], ['-std=c11']],
    [{ add: ['-list={context.module_full_path}.txt'] }, ['-w'], ['-w', '-list=ROOT/a.o.bc.txt']],
    [
      { replace: { '-fprofile-sample-use': 'a.o.cmd' } },
      ['-fprofile-sample-use=gone'],
      ['-fprofile-sample-use=ROOT/a.o.cmd'],
    ],
    [{ replace: { '-std': 'c11' } }, ['-w'], 'its command has no -std for the replace rule to change'],
  ])('%j on %j', async (rules, flags, expected) => {
    expect(await flagsAfter(rules, flags)).toEqual(expected);
  });

  it('refuses rules that contradict each other or are not flags', async () => {
    await expect(flagsAfter({ delete: ['-std'], replace: { '-std': 'c11' } }, [])).rejects.toThrow(
      /both delete and replace/,
    );
    await expect(flagsAfter({ replace: { '-fthinlto-index': 'x' } }, [])).rejects.toThrow(/itself/);
    await expect(flagsAfter({ delete: ['g'] }, [])).rejects.toThrow(/not a flag/);
  });
});

describe('whittle corpus scan', () => {
  it('reports modules, problems and unknown names, and fails when nothing is usable', async () => {
    const root = corpusOf(['a.o', 'b.o', 'c.o'], {
      ...moduleFiles('a.o'),
      ...moduleFiles('c.o'),
      'list.txt': 'a.o\nb.o\nz.o\n',
    });
    const { stdout, exitCode } = await whittle([
      'corpus',
      'scan',
      root,
      '--subset',
      path.join(root, 'list.txt'),
      '--json',
    ]);
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      modules: [{ name: 'a.o' }],
      problems: [{ name: 'b.o' }, { name: 'z.o' }],
    });
    expect(await whittle(['corpus', 'scan', corpusOf(['b.o'], {})])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('b.o: its .bc file is missing'),
    });
  });
});
