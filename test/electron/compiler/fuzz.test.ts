import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AdvisorProtocol } from '../../../electron/compiler/advisor-protocol';
import { readObject } from '../../../electron/compiler/objects/read-object';
import { splitRemarks } from '../../../electron/compiler/remarks';
import { parseInlineRemarks } from '../../../electron/problems/inlining/remarks';
import { parseSpillCosts } from '../../../electron/problems/regalloc/spill-cost';
import { UserError } from '../../../shared/errors';
import { damagedBytes, damagedJson, FUZZ } from '../../support/damage';
import { callingSource, clang, folderWith } from '../corpus/fixtures';

const folder = folderWith({
  'a.c': callingSource('first'),
  'b.cpp': `int sink(const char *);
    inline __attribute__((noinline)) int shared(int x) { return sink("text") + x; }
    int f() { return shared(1); }`,
  'spills.c': `int get(void), use(int, int, int, int, int, int, int, int, int);
    int f(void) { return use(get(), get(), get(), get(), get(), get(), get(), get(), get()); }`,
  'channel.in': new Uint8Array(4096),
});
const contents = (name: string) => readFileSync(path.join(folder, name));

/** What `read` gives, or nothing if it refuses the input in the way that reaches the user as advice. */
function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    expect(error).toBeInstanceOf(UserError);
    return undefined;
  }
}

await clang(
  folder,
  '-Oz',
  '-g',
  '-c',
  'a.c',
  '-mllvm',
  '-enable-ml-inliner=release',
  '-mllvm',
  '-inliner-interactive-channel-base=channel',
  '-foptimization-record-file=remarks.yaml',
  '-foptimization-record-passes=inline-ml',
);

describe('the advisor channel', () => {
  const stream = contents('channel.out');
  const headerEnd = stream.indexOf('\n');
  const observe = (chunks: Buffer[]) => {
    const seen: number[][] = [];
    const protocol = new AdvisorProtocol(
      ({ features }) => {
        for (const { name, shape } of features)
          expect([typeof name, shape.every((size) => size >= 1)]).toEqual(['string', true]);
        return (observation) => seen.push([...observation]) % 2;
      },
      () => {},
    );
    for (const chunk of chunks) protocol.receive(chunk);
    return seen;
  };

  test('gives the same observations however the bytes are cut up', () => {
    const whole = observe([stream]);
    expect(whole.length).toBeGreaterThan(2);
    fc.assert(
      fc.property(fc.array(fc.nat(stream.length)), (cuts) => {
        const edges = [0, ...cuts.sort((a, b) => a - b), stream.length];
        expect(observe(edges.slice(1).map((end, index) => stream.subarray(edges[index], end)))).toEqual(whole);
      }),
      { ...FUZZ, numRuns: 50 },
    );
  });

  test('reads or refuses damaged bytes and damaged headers', () => {
    const withHeader = (header: unknown) =>
      Buffer.concat([Buffer.from(JSON.stringify(header)), stream.subarray(headerEnd)]);
    const headers = damagedJson(JSON.parse(stream.toString('utf8', 0, headerEnd))).map(withHeader);
    fc.assert(
      fc.property(fc.oneof(damagedBytes(stream), headers), (bytes) => void unlessRefused(() => observe([bytes]))),
      FUZZ,
    );
  });

  test('reads each number of a tensor that is not one for each candidate, wherever it stands', () => {
    const spec = (name: string, shape: number[]) => ({ name, port: 0, type: 'float', shape });
    const header = {
      features: [spec('embedding', [3]), spec('mask', [1, 2]), spec('pair', [2]), spec('progress', [1])],
      advice: spec('reply', [1]),
    };
    const numbers = Buffer.from(Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8).buffer);
    expect(
      observe([Buffer.from(`${JSON.stringify(header)}\n{"observation":0}\n`), numbers, Buffer.from('\n')]),
    ).toEqual([[1, 2, 3, 4, 5, 6, 7, 8]]);
  });

  test('refuses a line that never ends', () => {
    expect(() => observe(Array(20).fill(Buffer.alloc(1 << 16, 'x')))).toThrow('a message over 1 MB');
  });
});

test.each(['x86_64-linux-gnu', 'armv7-linux-gnueabihf', 'arm64-apple-macos', 'wasm32'])(
  'a damaged %s object is refused, or gives sizes that fit in the file',
  async (target) => {
    await clang(folder, `--target=${target}`, '-Oz', '-c', 'b.cpp', '-o', 'b.o');
    const whole = contents('b.o');
    expect(readObject(whole).functions.size).toBe(2);
    fc.assert(
      fc.property(damagedBytes(whole), (bytes) => {
        const { text } = unlessRefused(() => readObject(bytes)) ?? { text: 0 };
        expect(Number.isInteger(text) && text >= 0 && text <= bytes.length, `text is ${text}`).toBe(true);
      }),
      FUZZ,
    );
  },
);

test('damaged remarks give names or nothing, and the intact ones before the damage are kept', () => {
  const yaml = contents('remarks.yaml');
  const whole = parseInlineRemarks(splitRemarks(yaml));
  expect(whole[0]).toMatchObject({ callee: 'scale', location: expect.stringMatching(/a\.c:\d/) });
  fc.assert(
    fc.property(damagedBytes(yaml), (bytes) => {
      const remarks = parseInlineRemarks(splitRemarks(Buffer.concat([yaml, bytes])));
      expect(remarks.slice(0, whole.length).map(({ callee }) => callee)).toEqual(whole.map(({ callee }) => callee));
      for (const { caller, callee, feature } of remarks) {
        expect([typeof caller, typeof callee, typeof feature('node_count')]).toEqual(['string', 'string', 'number']);
      }
    }),
    { ...FUZZ, numRuns: FUZZ.numRuns / 4 },
  );
});

test('damaged register allocation remarks are refused, or give finite costs', async () => {
  const flags = ['--target=x86_64-linux-gnu', '-O2', '-foptimization-record-file=spills.yaml'];
  await clang(folder, ...flags, '-foptimization-record-passes=regalloc', '-c', 'spills.c');
  const yaml = contents('spills.yaml');
  expect(parseSpillCosts(splitRemarks(yaml)).get('f')).toBeGreaterThan(0);
  fc.assert(
    fc.property(damagedBytes(yaml), (bytes) => {
      const costs = unlessRefused(() => parseSpillCosts(splitRemarks(Buffer.from(bytes)))) ?? new Map();
      expect([...costs.values()].filter((cost) => !(cost >= 0 && Number.isFinite(cost)))).toEqual([]);
    }),
    FUZZ,
  );
});
