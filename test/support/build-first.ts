import { execaNode } from 'execa';

/** Tests run the built CLI and worker, so these must match the source. */
export default async function setup() {
  await execaNode('build/bundle.js', ['--node'], { stdio: 'inherit' });
}
