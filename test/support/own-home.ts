import { afterAll, vi } from 'vitest';
import { removeTempFolders, tempFolder } from './temp';

// Each test file gets its own data folder, so that none touches the user's.
process.env.WHITTLE_HOME = tempFolder();

// Test files share a process, so that packages are loaded once. The project's own modules start anew in each.
afterAll(() => {
  removeTempFolders();
  process.off('exit', removeTempFolders);
  vi.unstubAllEnvs();
  vi.resetModules();
});
