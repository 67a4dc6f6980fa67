import { execaNode } from 'execa';

/** Tests run the built CLI and worker, so these must match the source. `npm test` has built them, and its window tests are using them. */
export default async function setup() {
  if (process.env.WHITTLE_BUILT) return;
  await execaNode('build/bundle.js', ['--node'], { stdio: 'inherit' });
}
