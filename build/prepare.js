// npm runs this before it packs the project, and when it installs it from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { installAndBuild } from './setup/project.js';
import { main } from './setup/system.js';

/**
 * For `npm install --global GIT_URL`, npm links the install's folder to its temporary clone, unpacks the package through
 * that link, and then deletes the clone. A real folder in place of the link keeps the files.
 */
function unlinkTemporaryClone() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !path.basename(process.cwd()).startsWith('git-clone')) return;
  const installed = path.join(prefix, 'lib/node_modules/whittle');
  if (!existsSync(installed) || realpathSync(installed) !== process.cwd()) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

await main(() => {
  installAndBuild();
  unlinkTemporaryClone();
});
