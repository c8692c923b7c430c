// `npm test`: every check, with the servers started once. `npm run test:quick`: those that need at most Postgres.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { provideChromium } from '@/e2e/support/chromium';
import { providePgBouncer } from '@/lib/local/testing/pgbouncer';
import { startTestServers } from '@/lib/local/testing/test-servers';

const results: { step: string; seconds: number; passed: boolean }[] = [];
let interrupted = false;
// The step in progress gets the signal too; this process stays to stop the servers.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (interrupted = true));
// The compilers and the tests make much short-lived garbage, and a larger nursery spares them a tenth of their time.
process.env.NODE_OPTIONS = `--max-semi-space-size=64 ${process.env.NODE_OPTIONS ?? ''}`;

async function step(name: string, [command, ...args]: [string, ...string[]], { whenIdle = false } = {}): Promise<void> {
  if (interrupted) return;
  console.log(`\n> ${name}`);
  const startedAt = Date.now();
  const child = spawn(command, args, { stdio: 'inherit' });
  if (whenIdle && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const [status] = await once(child, 'exit');
  results.push({ step: name, seconds: Math.round((Date.now() - startedAt) / 1000), passed: status === 0 });
}

async function buildThenCheckTypes(): Promise<void> {
  await step('build', [process.execPath, 'scripts/build.js']);
  // The build writes the types of the routes.
  await step('types', ['tsc']);
}

async function provideTools(): Promise<void> {
  process.env.TEST_CHROMIUM = await provideChromium();
  await providePgBouncer();
}

async function everything(): Promise<void> {
  const staticChecks = Promise.all([buildThenCheckTypes(), step('format', ['prettier', '--check', '.'])]);
  // Nothing waits for it, so it takes the time that the other steps leave.
  const lint = step('lint', ['eslint', '--max-warnings=0'], { whenIdle: true });
  await provideTools();
  const stopServers = await startTestServers();
  try {
    await staticChecks;
    await step('vitest', ['vitest', 'run']);
    await Promise.all([
      step('playwright', ['playwright', 'test']),
      step('install', ['tsx', 'scripts/check-install.ts', 'tarball']),
      lint,
    ]);
  } finally {
    await stopServers();
  }
}

async function quick(): Promise<void> {
  await providePgBouncer();
  await Promise.all([
    step('types', ['tsc']),
    step('lint', ['eslint', '--max-warnings=0', '--cache', '--cache-location=node_modules/.cache/eslint/']),
    step('vitest', ['vitest', 'run', '--project=unit*', '--project=pg*']),
  ]);
}

await (process.argv[2] === 'quick' ? quick() : everything());
console.table(results);
process.exitCode = interrupted || results.some(({ passed }) => !passed) ? 1 : 0;
