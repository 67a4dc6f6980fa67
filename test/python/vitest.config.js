import config from '../../vitest.config.js';

export default { ...config, test: { ...config.test, include: ['test/python/*.check.ts'], testTimeout: 600_000 } };
