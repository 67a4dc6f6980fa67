import { defineConfig } from 'vitest/config';
import { watForVite } from './build/wat.js';

export default defineConfig({
  plugins: [watForVite],
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: 'test/support/build-first.ts',
    setupFiles: 'test/support/own-home.ts',
    // Most tests run a real clang.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
