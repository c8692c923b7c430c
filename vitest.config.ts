import { defineConfig } from 'vitest/config';

const FOLDERS = '{app,bench,cli,components,lib,scripts,worker}';
const NEEDS_SERVERS = `${FOLDERS}/**/*.pg.test.ts`;
/** These mock a module, or call the API's routes, which keep one store per process. The rest share a process. */
const NEEDS_OWN_PROCESS = [
  'lib/services/**/*.test.ts',
  'lib/store/dumps.pg.test.ts',
  'lib/destinations/sender.test.ts',
  'lib/engine/throttle.test.ts',
];
const globalSetup = 'lib/local/testing/global-setup.ts';

export default defineConfig({
  resolve: { alias: [{ find: /^@\//, replacement: `${import.meta.dirname}/` }] },
  test: {
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
    // More than a small machine has cores, since many tests wait for a lease or an engine.
    maxWorkers: 3,
    projects: [
      { name: 'servers', include: [NEEDS_SERVERS], exclude: NEEDS_OWN_PROCESS, isolate: false, globalSetup },
      { name: 'servers, isolated', include: NEEDS_OWN_PROCESS, exclude: ['**/!(*.pg).test.ts'], globalSetup },
      {
        name: 'unit',
        include: [`${FOLDERS}/**/*.test.{ts,tsx}`],
        exclude: [NEEDS_SERVERS, ...NEEDS_OWN_PROCESS],
        isolate: false,
      },
      { name: 'unit, isolated', include: NEEDS_OWN_PROCESS, exclude: [NEEDS_SERVERS] },
    ].map((test) => ({ extends: true as const, test })),
  },
});
