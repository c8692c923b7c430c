import { defineConfig } from '@playwright/test';
import base from '../../playwright.config';

export default defineConfig({
  ...base,
  testDir: '.',
  globalSetup: '../../e2e/support/global-setup.ts',
  outputDir: '../../test-results',
  timeout: 600_000,
});
