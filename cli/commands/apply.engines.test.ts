import { afterAll, expect, test } from 'vitest';
import { testServers } from '@/lib/local/testing';
import { findConnection, unsealConnection } from '@/lib/store/connections/connections';
import { findPipeline } from '@/lib/store/pipelines/pipelines';
import { users } from '@/lib/store/schema/access';
import { createTestStore } from '@/lib/store/testing';
import { createLibrary } from '../testing/library';

const [library, store] = await Promise.all([createLibrary(), createTestStore()]);
const install = { INDEXLOOM_DATABASE_URL: store.url, INDEXLOOM_SECRET: store.secret };
afterAll(() => Promise.all([library.remove(), store.drop()]));

const file = library.pipeline();
const { name } = file.pipeline;
const source = { type: 'postgres', url: library.source.url } as const;
file.connections = { library: source, search: { type: 'meilisearch', ...testServers().meilisearch } };
file.pipeline.destinations = [{ connection: 'search' }];

test('apply saves a file, and a dry run shows what a change would do', async () => {
  const applied = await library.run(['apply', await library.write(file)], install);
  expect(applied.stdout).toContain(`+ connection library\n+ connection search\n+ pipeline ${name}\n`);

  const edited = structuredClone(file);
  edited.pipeline.indexes[0]?.fields?.splice(1, 1, { name: 'isbn', type: 'keyword' });
  const { status, stdout } = await library.run(['apply', await library.write(edited), '--dry-run'], install);
  expect(stdout).toBe(
    `~ existing pipeline ${name}, from version 1\n+ books: field isbn\n- books: field title\n\nA rebuild is needed: start a full run to rebuild books.\nThis was a dry run: nothing was saved.\n`,
  );
  expect(status).toBe(0);
});

test("a file that moves another pipeline's source ends with 2, under apply and under run", async () => {
  const other = structuredClone(file);
  other.pipeline.name = 'other';
  other.connections!.library = { ...source, database: 'postgres' };
  const path = await library.write(other);
  for (const command of ['apply', 'run']) {
    expect(await library.run([command, path], install)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(`database of the connection "library".*"${name}"[^]*--change-connections`),
    });
  }
  expect(unsealConnection(store, (await findConnection(store.db, 'library'))!)).toEqual(source);
  expect(await findPipeline(store.db, 'other')).toBeUndefined();
});

test('export, apply to an empty install, and export again give the same file, with no secret', async () => {
  const first = await library.run(['export', name], install);
  expect(first.stdout).toContain('apiKey: { env: INDEXLOOM_CONN_SEARCH_API_KEY }');
  expect(first.stdout).toContain('{ name: title, type: text }');
  for (const secret of [new URL(source.url).password, testServers().meilisearch.apiKey]) {
    expect(first.stdout).not.toContain(secret);
  }
  await library.run(['apply', await library.write(first.stdout)], library.app);
  expect(await library.run(['export', name], library.app)).toEqual({ status: 0, stdout: first.stdout, stderr: '' });
});

test('a file may leave out stored connections', async () => {
  const path = await library.write({ ...file, connections: undefined });
  expect((await library.run(['preview', path, '--key', '2'], install)).stdout).toBe('{"id":2,"title":"Moss"}\n');
});

test('rotate-secret leaves the stored secrets readable with the new secret alone', async () => {
  const secret = 'another-secret-that-only-this-test-uses';
  expect((await library.run(['rotate-secret'], { ...install, INDEXLOOM_NEW_SECRET: secret })).status).toBe(0);
  const row = (await findConnection(store.db, 'library'))!;
  expect(unsealConnection({ ...store, secret }, row)).toEqual(source);
  expect(() => unsealConnection(store, row)).toThrow();
});

test('reset-password prints a link to where the app is served', async () => {
  await store.db
    .insert(users)
    .values({ id: crypto.randomUUID(), name: 'admin', email: 'admin@example.com', role: 'admin' });
  const { stdout } = await library.run(['reset-password', 'Admin@example.com', '--port', '8080'], install);
  expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:8080\/reset\?token=\S+\n$/);
});
