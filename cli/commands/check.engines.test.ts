import { afterAll, describe, expect, test } from 'vitest';
import { testServers } from '@/lib/local/testing';
import { printPipelineFile } from '@/lib/model/file/print';
import { createLibrary } from '../testing/library';

const library = await createLibrary();
afterAll(library.remove);

describe.concurrent('check', () => {
  test('reports the source, the index and the destination, with no app database', async () => {
    const { status, stdout, stderr } = await library.run(['check', await library.write(library.pipeline())]);
    expect(stderr).toMatch(
      /Index "books": 2 fields, keyed by id\n.*Destination "search": OpenSearch \d.*\n.*does not exist yet/,
    );
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  });

  test('reports a missing column, a wrong key and a missing index together, each on its line', async () => {
    const file = library.pipeline(
      { fields: [{ name: 'titel', type: 'text' }] },
      { schemaMode: 'must_exist', dataMode: 'append' },
    );
    file.connections!.other = { type: 'meilisearch', url: testServers().meilisearch.url, apiKey: 'not-the-key' };
    file.pipeline.destinations.push({ connection: 'other' });
    const text = printPipelineFile(file);
    const lineOf = (word: string) => text.split('\n').findIndex((line) => line.includes(word)) + 1;
    const { status, stdout, stderr } = await library.run(['check', await library.write(text), '--json']);
    expect(JSON.parse(stdout).problems).toMatchObject([
      { line: lineOf('titel'), message: expect.stringContaining('titel') },
      { line: lineOf('must_exist'), code: 'index_missing' },
      { line: lineOf('connection: other'), code: 'not_authenticated' },
    ]);
    expect(stdout + stderr).not.toContain('not-the-key');
    expect(status).toBe(1);
  });

  test('prints the SQL that makes live sync immediate, and --fix runs it', async () => {
    const chapters = { name: 'chapters', kind: 'count' as const, table: 'chapters', match: { id: 'book_id' } };
    const args = ['check', await library.write(library.pipeline({ fields: [chapters] })), '--mode', 'live'];
    const identity = async () =>
      (await library.source.query(`select relreplident from pg_class where relname = 'chapters'`))[0]?.relreplident;

    const before = await library.run(args);
    expect(before.stdout).toMatch(/ALTER TABLE .*chapters"? REPLICA IDENTITY FULL;/i);
    expect([before.status, await identity()]).toEqual([0, 'd']);
    const after = await library.run([...args, '--fix']);
    expect([after.status, await identity()]).toEqual([0, 'f']);
  });

  test.each([
    ['release', 0, 'is ready for release runs'],
    ['verify', 1, 'books has no key'],
  ])('an entry with no key, for a %s run, ends with %i', async (mode, status, message) => {
    const path = await library.write(library.pipeline({ key: [] }));
    expect(await library.run(['check', path, '--mode', mode])).toMatchObject({
      status,
      stderr: expect.stringContaining(message),
    });
  });

  test('says that an incremental run cannot follow a cursor of text', async () => {
    const { status, stderr } = await library.run([
      'check',
      await library.write(library.pipeline({ cursor: 'title' })),
      '--mode',
      'incremental',
    ]);
    expect(stderr).toMatch(/✗.*title is of type text/);
    expect(status).toBe(1);
  });
});
