import { expect, test } from 'vitest';
import { parseRedisUrl, shownAddress } from '../../shared/redis-url';

test.each([
  ['redis://farm', { address: 'redis://farm:6379', host: 'farm', port: 6379, db: 0, tls: false }],
  [' Valkeys://Farm.example:7000/2\r\n', { address: 'rediss://farm.example:7000/2', db: 2, tls: true }],
  ['farm:7000', { address: 'redis://farm:7000' }],
  ['redis://[::1]:7000/', { address: 'redis://[::1]:7000', host: '::1' }],
  ['redis://ann:p%40ss@farm', { address: 'redis://farm:6379', username: 'ann', password: 'p@ss' }],
  ['redis://:a/b#c@d:100%@farm', { address: 'redis://farm:6379', username: undefined, password: 'a/b#c@d:100%' }],
  ['redis://secret@farm', { username: undefined, password: 'secret' }],
])('reads %j', (url, server) => {
  expect(parseRedisUrl(url)).toMatchObject(server);
});

test.each([
  'https://:secret@farm',
  'redis://ann:secret',
  'redis://:secret@',
  'redis://farm?password=secret',
  'redis://:secret@farm:99999',
  '',
])('refuses %j without quoting it', (url) => {
  expect(() => parseRedisUrl(url)).toThrow(/^Write the Redis URL as(?!.*secret)/);
  expect(shownAddress(url)).toBe('…');
});
