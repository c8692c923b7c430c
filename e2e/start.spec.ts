import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { listenError } from '@/lib/local/ports';
import { runProgram } from '@/lib/local/programs';
import { readRecords } from '@/lib/local/server-records';
import { builtCommand, freePort } from '@/lib/local/testing';
import { apiClient, createFirstAdmin, signIn } from '@/lib/local/testing/api-client';
import { launch, type Launched } from '@/lib/local/testing/app';
import { runSample, searchSample } from '@/lib/local/testing/sample';

let home: string;
let port: number;
const launched: Launched[] = [];

async function indexloom(args: string[], env = {}): Promise<Launched> {
  const command = launch(await builtCommand(), args, { INDEXLOOM_HOME: home, ...env });
  launched.push(command);
  return command;
}

const start = (env = {}) => indexloom(['start', '--port', String(port)], env);

/** Which of the web app, Postgres and Meilisearch are listening. */
async function listening(): Promise<boolean[]> {
  const { postgres, meilisearch } = await readRecords(home);
  return Promise.all([port, postgres!.port, meilisearch!.port].map(async (port) => Boolean(await listenError(port))));
}

async function workersOf({ child }: Launched): Promise<number[]> {
  const { stdout } = await runProgram('ps', ['-Ao', 'pid,ppid,args']);
  return [...stdout.matchAll(new RegExp(`^ *(\\d+) +${child.pid} .* worker$`, 'gm'))].map(([, pid]) => Number(pid));
}

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  // Closed to other users, as /root is: as root, Postgres has to keep its data elsewhere.
  home = await mkdtemp(join(tmpdir(), 'indexloom-home-'));
  port = await freePort();
});

test.afterEach(() => Promise.all(launched.splice(0).map((command) => command.stop())));

test.afterAll(async () => {
  await rm(await realpath(join(home, 'postgres')), { recursive: true });
  await rm(home, { recursive: true });
});

test('the first start adds a sample that runs, replaces a killed worker, and stops everything at Ctrl-C', async () => {
  const app = await start();
  const url = await createFirstAdmin(app);
  expect(url).toBe(`http://127.0.0.1:${port}`);

  const run = await runSample(apiClient(url, await signIn(url)));
  expect(run).toMatchObject({ status: 'succeeded', counts: { written: 2925, rejected: 0 } });

  const [killed] = await workersOf(app);
  process.kill(killed!, 'SIGKILL');
  await expect.poll(async () => (await workersOf(app)).filter((pid) => pid !== killed)).toHaveLength(1);

  expect(await app.stop('SIGINT')).toBe(0);
  expect(await listening()).toEqual([false, false, false]);
});

test('a restart keeps the admin and the index, and the last command to leave stops the servers', async () => {
  const app = await start();
  const [, url] = await app.prints(/running at (\S+)\n/);
  await signIn(url!);
  expect(app.output()).not.toMatch(/setup|Adding the sample/);
  expect((await searchSample(home, 'Yamakaze'))[0]?.brand.name).toBe('Yamakaze');

  const worker = await indexloom(['worker']);
  await expect.poll(async () => (await readRecords(home)).users).toContain(worker.child.pid);
  await app.stop('SIGKILL');
  expect(await listening()).toEqual([false, true, true]);

  await worker.stop();
  expect(await listening()).toEqual([false, false, false]);
});

test('a busy port is named with its remedy, whether it is the web app’s or the database’s', async () => {
  const postgresPort = (await readRecords(home)).postgres!.port;
  for (const [busyPort, message] of [
    [port, `Port ${port} is already in use.`],
    [postgresPort, `The local Postgres uses port ${postgresPort}, which another program has taken.`],
  ] as const) {
    const squatter = createServer((socket) => socket.destroy()).listen(busyPort, '127.0.0.1');
    const app = await start();
    expect(await app.ended.finally(() => squatter.close())).toBe(1);
    expect(app.output()).toContain(message);
    expect(app.output()).toMatch(/--port|lsof/);
  }
});

test('a database that cannot be reached is named, and its password is not', async () => {
  const app = await start({ INDEXLOOM_DATABASE_URL: `postgres://app:hunter2@127.0.0.1:${await freePort()}/app` });
  expect(await app.ended).toBe(1);
  expect(app.output()).toMatch(/INDEXLOOM_DATABASE_URL cannot be used: .*ECONNREFUSED/);
  expect(app.output()).not.toContain('hunter2');
});
