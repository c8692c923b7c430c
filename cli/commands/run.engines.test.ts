import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createTestDatabase, freePort, testServers, type TestDatabase } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import type { PipelineFile } from '@/lib/model/definition/pipeline';
import { LIBRARY_SQL } from '@/lib/model/import/testing/fixtures';
import { createLibrary } from '../testing/library';
import { serveApi } from '../testing/serve-api';
import { ndjson } from '../testing/workspace';

const library = await createLibrary();
afterAll(library.remove);

const BOOKS = { 1: { id: 1, title: ' Tides ' }, 2: { id: 2, title: 'Moss' }, 4: { id: 4, title: 'Ferns' } };

async function run(file: PipelineFile, flags: string[] = [], env = {}) {
  return library.run(['run', await library.write(file), ...flags], { ...library.app, ...env });
}

describe('on an index that a run has loaded', () => {
  const file = library.pipeline({}, { maxRetries: 1 });
  const { name } = file.pipeline;

  beforeAll(async () => {
    const { status, stdout, stderr } = await run(file, ['--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      status: 'succeeded',
      trigger: 'command',
      counts: { read: 3, written: 3 },
    });
    expect(stderr).toContain(`books in search (${name}): 3 documents written`);
    expect(status).toBe(0);
  });

  test('a wrong password is named, and leaves it as it was', async () => {
    const url = Object.assign(new URL(library.source.url), { password: 'not-the-password' });
    const { status, stderr } = await run(file, [], { LIBRARY_URL: url.href });
    expect(stderr).toMatch(/✗.*password/);
    expect(stderr).not.toContain('not-the-password');
    expect([status, await library.indexed(name)]).toEqual([1, BOOKS]);
  });

  test('an unreachable engine is named, and leaves it as it was', async () => {
    const address = `127.0.0.1:${await freePort()}`;
    const { status, stderr } = await run(file, [], { SEARCH_URL: `http://${address}` });
    expect(stderr).toMatch(new RegExp(`✗.*${address}`));
    expect([status, await library.indexed(name)]).toEqual([1, BOOKS]);
  });

  test('a missing column is named, and leaves it as it was', async () => {
    const broken = structuredClone(file);
    broken.pipeline.indexes[0]?.fields?.push({ name: 'subtitle', type: 'text' });
    const { status, stderr } = await run(broken);
    expect(stderr).toMatch(/✗.*subtitle/);
    expect([status, await library.indexed(name)]).toEqual([1, BOOKS]);
  });

  test('check names its owner where the file uses stored connections, and otherwise says that the owner matters', async () => {
    const check = async (checked: PipelineFile, ...flags: string[]) =>
      library.run(['check', await library.write(checked), ...flags], library.app);
    const [own, other, verifying, offline] = await Promise.all([
      check({ version: 1, pipeline: file.pipeline }),
      check({ version: 1, pipeline: { ...file.pipeline, name: 'another' } }),
      check({ version: 1, pipeline: { ...file.pipeline, name: 'another' } }, '--mode', 'verify'),
      check(file),
    ]);
    expect([own.status, other.status, verifying.status, offline.status]).toEqual([0, 1, 0, 0]);
    expect(other.stderr).toContain(`The index ${name} belongs to the pipeline ${name}.`);
    expect(offline.stderr).toContain('holds 3 documents. A full run replaces them only if this pipeline wrote them');
  });

  describe('with another database that has the same table', () => {
    let other: TestDatabase;
    beforeAll(async () => {
      other = await createTestDatabase(`${LIBRARY_SQL}; update books set title = 'Another' where id = 1`);
      return other.drop;
    });

    const saved = () =>
      withClient(library.app.INDEXLOOM_DATABASE_URL, async (client) => {
        const tables = ['connections', 'pipelines', 'pipeline_versions', 'runs', 'generations', 'audit_events'];
        const selects = tables.map((table) => `select to_json(whole)::text from indexloom.${table} whole`);
        return (await client.query(`${selects.join(' union all ')} order by 1`)).rows;
      });

    test('verify compares the index with it, by an edited file or by a variable, and saves nothing', async () => {
      const before = await saved();
      const copy = structuredClone(file);
      copy.connections!.library = { type: 'postgres', url: other.url };
      const verify = ['--mode', 'verify'];
      for (const outcome of await Promise.all([run(copy, verify), run(file, verify, { LIBRARY_URL: other.url })])) {
        expect(outcome).toMatchObject({ status: 3, stderr: expect.stringContaining('"Another" in the source') });
      }
      expect([await saved(), await library.indexed(name)]).toEqual([before, BOOKS]);
    });

    test("another pipeline's file whose variable leads there is refused, with nothing saved", async () => {
      const before = await saved();
      expect(await run(library.pipeline(), [], { LIBRARY_URL: other.url })).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(`leads to another database than it does for the pipeline "${name}"`),
      });
      expect(await saved()).toEqual(before);
    });
  });

  test('verify ends with 3 on drift, and repair with 0', async () => {
    await fetch(`${testServers().opensearch.url}/${name}/_doc/2?refresh=true`, { method: 'DELETE' });
    await library.run(['apply', await library.write(file)], library.app);
    const verify = await run(file, ['--mode', 'verify']);
    expect(verify).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('Document 2 of books in search is missing'),
    });
    expect(verify.stderr).toMatch(/verify run of .*, version \d/);
    const repair = await run(file, ['--mode', 'repair']);
    expect([repair.status, await library.indexed(name)]).toEqual([0, BOOKS]);
  });
});

test('with onError: skip a rejected document is listed, the rest go to stdout, and the status is 3', async () => {
  const file = library.pipeline({ onError: 'skip', fields: [{ name: 'price', type: 'decimal', required: true }] });
  file.connections!.out = { type: 'stdout' };
  file.pipeline.destinations = [{ connection: 'out' }];
  const { status, stdout, stderr } = await run(file);
  expect(ndjson(stdout)).toMatchObject([{ op: 'upsert', id: '1', document: { price: 12.5 } }, { id: '4' }]);
  expect(stderr).toMatch(/Key 2 of books in out is rejected.*price/);
  expect(status).toBe(3);
});

test('a run that would shrink an index says how to allow it', async () => {
  await library.source.query(
    `create table lines as select n as id, 'x' as title from generate_series(1, 100) n; alter table lines add primary key (id)`,
  );
  const file = library.pipeline({ table: 'lines', softDelete: undefined });
  expect((await run(file)).status).toBe(0);
  await library.source.query('delete from lines where id > 1');
  expect(await run(file)).toMatchObject({ status: 1, stderr: expect.stringContaining('--allow-shrink') });
  expect((await run(file, ['--allow-shrink'])).status).toBe(0);
  expect(await library.indexed(file.pipeline.name)).toEqual({ 1: { id: 1, title: 'x' } });
});

test('a killed live run is taken over; interrupted, it keeps its slot and says so, and stop releases it', async () => {
  const file = library.pipeline({ table: 'chapters', softDelete: undefined });
  const { name } = file.pipeline;
  const path = await library.write(file);
  const slots = () => library.source.query('select from pg_replication_slots where database = current_database()');
  const start = () => library.start(['run', path, '--mode', 'live'], { ...library.app, INDEXLOOM_LEASE_MS: '8000' });

  const first = start();
  let live = first;
  try {
    await expect.poll(() => library.indexed(name)).toHaveProperty('2.title', 'Flood');
    live = start();
    await live.prints(/Another process holds run \d+. Waiting up to 12/);
    first.child.kill('SIGKILL');
    await library.source.query(`update chapters set title = 'High water' where id = 2`);
    await expect.poll(() => library.indexed(name)).toHaveProperty('2.title', 'High water');
  } finally {
    await Promise.all([first.stop('SIGKILL'), live.stop('SIGINT')]);
  }
  expect(await live.finished).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(`slot stays[^]*indexloom stop ${name}`),
  });
  expect(await slots()).toHaveLength(1);

  expect(await library.run(['stop', path], library.app)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('released'),
  });
  expect(await slots()).toHaveLength(0);
});

test('live sync on a server says why it cannot serve the file, and --json prints the run', async () => {
  const server = await serveApi();
  onTestFinished(server.close);
  const file = library.pipeline({ fields: [{ name: 'titel', type: 'text' }] });
  file.connections!.library = { type: 'postgres', url: library.source.url };
  const flags = ['--mode', 'live', '--json', '--server', server.url];
  const { status, stdout, stderr } = await run(file, flags, { INDEXLOOM_API_KEY: 'any' });
  expect.soft(stderr).toMatch(/✗ .*yaml:\d+: .*titel/);
  expect.soft(ndjson(stdout)).toMatchObject([{ mode: 'live', version: 1, rejections: [], drift: [] }]);
  expect(status).toBe(1);
});
