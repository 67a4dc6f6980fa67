// Stands in for hundreds of workers: the real worker's side of the protocol, with recorded results in place of clang.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { deserialize } from 'node:v8';
import { findCompiler } from '../../electron/compiler/toolchain';
import { FileStore } from '../../electron/rollouts/cluster/file-store';
import { serveRuns } from '../../electron/rollouts/cluster/serve-runs';
import type { RolloutResult } from '../../electron/rollouts/job';
import { parseRedisUrl } from '../../shared/redis-url';

const [url, folder] = process.argv.slice(2);
const recorded = deserialize(readFileSync(path.join(folder, 'results'))) as Record<string, Map<string, RolloutResult>>;

await serveRuns(
  parseRedisUrl(url),
  {
    id: 'replaying',
    name: 'replaying',
    jobs: 500,
    scratch: folder,
    compiler: await findCompiler(),
    log: console.error,
    files: new FileStore(path.join(folder, 'fetched'), Infinity),
    refusalOf: () => undefined,
    run: async ({ module, sizesOnly }) => recorded[sizesOnly ? 'sizes' : 'traced'].get(module.name) as RolloutResult,
  },
  new AbortController().signal,
);
