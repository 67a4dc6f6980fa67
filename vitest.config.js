import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { watForVite } from './build/wat.js';

export default defineConfig({
  plugins: [watForVite],
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: 'test/support/build-first.ts',
    setupFiles: 'test/support/own-home.ts',
    isolate: false,
    // Vitest would leave one core idle, which is half of a small machine.
    maxWorkers: Math.min(availableParallelism(), 8),
    // Most tests run a real clang, perhaps on a busy machine. The limit is there to end a hang.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
