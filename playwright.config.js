import { register } from 'node:module';
import { defineConfig } from '@playwright/test';

// The specs make runs with the project's own code, which imports WebAssembly text.
register('./build/wat.js', import.meta.url);

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '*.spec.ts',
  // Training fills every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: { actionTimeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
