// `npm test`: sets up what is missing, then runs every check, even after one has failed.
import { electronPath } from './setup/electron.js';
import { installAndBuild } from './setup/project.js';
import { main, say, succeeds } from './setup/system.js';
import { ensureTestTools } from './setup/test-tools.js';

const CHECKS = [['eslint', '--max-warnings=0'], ['tsc'], ['vitest', 'run'], ['playwright', 'test']];

function passes([tool, ...args]) {
  const startedAt = Date.now();
  const passed = succeeds(`node_modules/.bin/${tool}`, args, { stdio: 'inherit' });
  say(`${tool} ${passed ? 'passed' : 'FAILED'} in ${Math.round((Date.now() - startedAt) / 1000)} s`);
  return passed;
}

await main(() => {
  installAndBuild();
  ensureTestTools();
  electronPath();
  const failed = CHECKS.filter((check) => !passes(check));
  if (failed.length > 0) throw new Error(`These checks failed: ${failed.map(([tool]) => tool).join(', ')}.`);
});
