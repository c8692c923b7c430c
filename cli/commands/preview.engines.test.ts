import { afterAll, describe, expect, test } from 'vitest';
import { testEngine } from '@/lib/destinations/testing/engines';
import { freePort } from '@/lib/local/ports';
import { testServers } from '@/lib/local/testing/test-servers';
import { createLibrary } from '../testing/library';
import { ndjson } from '../testing/workspace';

const library = await createLibrary();
afterAll(library.remove);

describe.concurrent('preview', () => {
  test('prints NDJSON up to the limit, and reads no reference but the source', async () => {
    const file = library.pipeline(
      {
        fields: [
          { name: 'id', type: 'long' },
          { name: 'at', kind: 'geo', lat: 'lat', lon: 'lon' },
        ],
      },
      { indexPrefix: { env: 'UNSET' }, replicas: undefined },
    );
    file.connections!.search = { type: 'typesense', hosts: [{ env: 'UNSET' }], apiKey: { env: 'UNSET' } };
    const args = ['preview', await library.write(file), '--index', 'books', '--limit', '2'];
    const [plain, encoded] = await Promise.all([library.run(args), library.run([...args, '--destination', 'search'])]);
    expect(plain).toEqual({
      status: 0,
      stdout: '{"id":1,"at":{"lat":59.9,"lon":10.7}}\n{"id":2,"at":null}\n',
      stderr: '',
    });
    expect(ndjson(encoded.stdout)).toEqual([{ id: '1', at: [59.9, 10.7] }, { id: '2' }]);
  });

  test('gives the ids that an existing Meilisearch index would get, and says so when it cannot ask', async () => {
    const engine = await testEngine('meilisearch');
    const file = library.pipeline({}, { replicas: undefined, adopt: true });
    const uid = file.pipeline.name;
    file.connections!.search = { type: 'meilisearch', ...testServers().meilisearch };
    const preview = async () =>
      library.run(['preview', await library.write(file), '--key', '1', '--destination', 'search']);
    try {
      await engine.call('POST', '/indexes', { uid, primaryKey: '_id' });
      expect(ndjson((await preview()).stdout)).toEqual([{ _id: '1', id: 1, title: expect.any(String) }]);
    } finally {
      await engine.dropAll(uid).finally(engine.stop);
    }

    file.connections!.search = { type: 'meilisearch', url: `http://127.0.0.1:${await freePort()}` };
    const { status, stdout, stderr } = await preview();
    expect([status, ndjson(stdout)]).toEqual([0, [{ id: 1, title: expect.any(String) }]]);
    expect(stderr).toContain('Shown as for a new index');
  });

  test('takes keys, and says why one has no document', async () => {
    const { status, stdout, stderr } = await library.run([
      'preview',
      await library.write(library.pipeline()),
      '--key',
      '2',
      '3',
      '9',
    ]);
    expect(ndjson(stdout)).toEqual([{ id: 2, title: 'Moss' }]);
    expect(stderr).toMatch(/Key 3 has no document.*withdrawn.*\n.*Key 9 has no document. No row/);
    expect(status).toBe(0);
  });

  test('takes the parts of a composite key, and ends with status 3 for a rejected row', async () => {
    const fields = [
      { name: 'book_id', type: 'long' as const },
      { name: 'ratio', kind: 'sql' as const, sql: 'nullif(tag_no, 2)', type: 'long' as const, required: true },
    ];
    const file = await library.write(library.pipeline({ table: 'book_tags', softDelete: undefined, fields }));
    const { status, stdout, stderr } = await library.run(['preview', file, '--key', '1', '1', '2', '2']);
    expect(ndjson(stdout)).toEqual([{ book_id: 1, ratio: 1 }]);
    expect(stderr).toContain('Key 2, 2 is rejected');
    expect(status).toBe(3);
  });

  test('ends quietly when its reader closes the pipe', async () => {
    await library.source.query(
      `create table lines as select n as id, repeat('x', 500) as title from generate_series(1, 20000) n; alter table lines add primary key (id)`,
    );
    const command = library.start([
      'preview',
      await library.write(library.pipeline({ table: 'lines', softDelete: undefined })),
      '--all',
    ]);
    command.child.stdout?.once('data', () => command.child.stdout?.destroy());
    const { status, stdout, stderr } = await command.finished;
    expect(stdout).toMatch(/^{"id":1,/);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  });
});
