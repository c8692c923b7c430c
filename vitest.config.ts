import { defineConfig } from 'vitest/config';

const FOLDERS = '{app,bench,cli,components,lib,scripts,worker}';
const NEEDS_SERVERS = `${FOLDERS}/**/*.pg.test.ts`;

export default defineConfig({
  resolve: { alias: [{ find: /^@\//, replacement: `${import.meta.dirname}/` }] },
  test: {
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
    // More than a small machine has cores, since many tests wait for a lease or an engine.
    maxWorkers: 3,
    projects: [
      { extends: true, test: { name: 'unit', include: [`${FOLDERS}/**/*.test.{ts,tsx}`], exclude: [NEEDS_SERVERS] } },
      {
        extends: true,
        test: { name: 'servers', include: [NEEDS_SERVERS], globalSetup: 'lib/local/testing/global-setup.ts' },
      },
    ],
  },
});
