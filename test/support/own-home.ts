import { afterAll } from 'vitest';
import { removeTempFolders, tempFolder } from './temp';

// Each test file gets its own data folder, so that none touches the user's.
process.env.WHITTLE_HOME = tempFolder();
afterAll(removeTempFolders);
