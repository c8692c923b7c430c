import { defineConfig } from 'vitest/config';

const FOLDERS = '{app,bench,cli,components,lib,scripts,worker}';
/** A file's name says what it needs, and only that is started for it. */
const KINDS = [
  { name: 'engines', files: '*.engines.test.ts', globalSetup: 'lib/local/testing/setup-engines.ts' },
  { name: 'pg', files: '*.pg.test.ts', globalSetup: 'lib/local/testing/setup-postgres.ts' },
  { name: 'unit', files: '!(*.engines|*.pg).test.{ts,tsx}' },
];
/** These mock a module, or call the API's routes, which keep one store per process. The rest share a process. */
const NEEDS_OWN_PROCESS = [
  'lib/services/**/*.test.ts',
  'lib/store/dumps.*.test.ts',
  'lib/destinations/sender.test.ts',
  'lib/sync/run/throttle.test.ts',
];

export default defineConfig({
  resolve: { alias: [{ find: /^@\//, replacement: `${import.meta.dirname}/` }] },
  test: {
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
    // More than a small machine has cores, since many tests wait for a lease or an engine.
    maxWorkers: 3,
    // Every live run polls, so more tests at once only slow each other down.
    maxConcurrency: 3,
    experimental: { fsModuleCache: true },
    projects: KINDS.flatMap(({ name, files, globalSetup }) => [
      { name, globalSetup, include: [`${FOLDERS}/**/${files}`], exclude: NEEDS_OWN_PROCESS, isolate: false },
      {
        name: `${name}, isolated`,
        globalSetup,
        include: NEEDS_OWN_PROCESS,
        exclude: KINDS.filter((other) => other.name !== name).map((other) => `**/${other.files}`),
      },
    ]).map((test) => ({ extends: true as const, test })),
  },
});
