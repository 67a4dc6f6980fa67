import { expect, test } from 'vitest';
import { readObject } from '../../../electron/compiler/objects/read-object';
import { isWorseObject } from '../../../electron/evaluation/guard-rule';
import { workshop } from '../launcher/workshop';

const calls = (count: number) => Array.from({ length: count }, (_, at) => `sink(${at + 1});`).join(' ');
const unit = (shared: number, own: number, name = 'use') => `void sink(int);
  __attribute__((noinline)) inline void shared() { ${calls(shared)} }
  void ${name}() { shared(); ${calls(own)} }`;

test.each([
  ["shrinks an inline function that another object's copy replaces, and grows its own code", 2, 12, true],
  ['saves no more than padding can take back', 10, 9, true],
  ['saves its own code', 10, 4, false],
])('a smaller object that %s', async (_, shared, own, isRefused) => {
  const shop = workshop({
    'keeper.cpp': `${unit(10, 0, 'keep')} __attribute__((weak)) void sink(int) {} int main() {}`,
    'plain.cpp': unit(10, 10),
    'advised.cpp': unit(shared, own),
  });
  await shop.plain('-Oz -c keeper.cpp plain.cpp advised.cpp');
  for (const name of ['plain', 'advised']) await shop.plain(`keeper.o ${name}.o -o ${name}`);
  const [advised, plain] = ['advised.o', 'plain.o'].map((name) => readObject(shop.bytes(name)));
  expect(shop.text('advised') > shop.text('plain')).toBe(own > 10);
  expect(isWorseObject('object', advised, plain)).toBe(false);
  expect(isWorseObject('linked', advised, plain)).toBe(isRefused);
});
