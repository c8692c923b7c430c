import { afterAll, expect, test } from 'vitest';
import { createTestDatabase } from '@/lib/local/testing';
import { applyFile, importFiles } from '@/lib/model/api/files';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { fixture, LIBRARY_SQL } from '@/lib/model/import/testing/fixtures';
import { saveConnection } from '@/lib/store/connections/connections';
import { startTestApi } from '../http/testing/test-api';

const SERIES_SQL = `create table series (id int primary key, first_id bigint references books, last_id bigint references books);
  create table sequels (earlier bigint references books, later bigint references books)`;

const [api, database] = await Promise.all([startTestApi(), createTestDatabase(LIBRARY_SQL + SERIES_SQL)]);
await saveConnection(api.store, { name: 'library', connection: { type: 'postgres', url: database.url } });
await saveConnection(api.store, { name: 'out', connection: { type: 'stdout' } });
afterAll(() => Promise.all([api.close(), database.drop()]));

async function importNode(node: object) {
  const files = [{ name: 'schema.json', text: JSON.stringify(node) }];
  const { text, notes } = await api.editor.call(importFiles, { body: { tool: 'pgsync', files, source: 'library' } });
  const fields = requirePipelineFile(text).value.pipeline.indexes[0]?.fields;
  return {
    field: fields?.at(-1),
    guesses: notes.filter(({ kind }) => kind === 'guessed').map(({ message }) => message),
  };
}

test('with stored connections, an editor can apply what was imported', async () => {
  const files = [fixture('flusso/schemas/books.schema.yml'), fixture('flusso/flusso.toml')];
  const body = { tool: 'flusso' as const, files, source: 'library', destination: 'out', name: 'shelf' };
  const { text, notes } = await api.editor.call(importFiles, { body });
  expect(notes.filter(({ kind }) => kind === 'guessed')).toEqual([]);
  expect(await api.editor.call(applyFile, { body: { text } })).toMatchObject({
    pipeline: { name: 'shelf', action: 'create' },
    connections: [],
  });
});

const pgsync = (index: string) => [
  { name: 'schema.json', text: JSON.stringify([{ database: 'shop', index, nodes: { table: 'books' } }]) },
];
const flusso = (index: string) =>
  [index, `${index}_too`].map((name) => ({
    ...fixture('flusso/schemas/books.schema.yml'),
    name: `${name}.schema.yml`,
  }));

test.each([
  ['pgsync', pgsync, ['shop_novels', 'shop_poems', 'shop_novels_2']],
  ['flusso', flusso, ['flusso_novels', 'flusso_poems', 'flusso_novels_2']],
] as const)(
  'a second import from %s replaces no pipeline, and a double click applies it once',
  async (tool, filesOf, names) => {
    const convert = async (index: string) => {
      const body = { tool, files: filesOf(index), source: 'library', destination: 'out' };
      return (await api.editor.call(importFiles, { body })).text;
    };
    const nameIn = (text: string) => requirePipelineFile(text).value.pipeline.name;
    // Both are converted before either is saved, as on the command line, which knows of no pipeline.
    const [novels, poems] = [await convert('novels'), await convert('poems')];
    const applied = await Promise.all(
      [novels, novels, poems].map((text) => api.editor.call(applyFile, { body: { text } })),
    );
    expect(applied.map(({ pipeline }) => pipeline.action).sort()).toEqual(['create', 'create', 'none']);
    expect([novels, poems, await convert('novels')].map(nameIn)).toEqual(names);
  },
);

test('the engine is the one that is asked for, or that of the stored destination', async () => {
  await saveConnection(api.store, {
    name: 'cluster',
    connection: { type: 'elasticsearch', url: 'http://127.0.0.1:9' },
  });
  const body = { tool: 'pgsync' as const, files: [fixture('pgsync.json')], source: 'library' };
  const asked = await api.editor.call(importFiles, { body: { ...body, engine: 'elasticsearch' } });
  const stored = await api.editor.call(importFiles, { body: { ...body, destination: 'cluster' } });
  expect(requirePipelineFile(asked.text).value.connections).toMatchObject({ pgsync_search: { type: 'elasticsearch' } });
  for (const { text } of [asked, stored]) {
    const [entry] = requirePipelineFile(text).value.pipeline.indexes;
    expect(entry?.options?.elasticsearch?.settings).toHaveProperty('analysis');
    expect(entry?.fields).toContainEqual(
      expect.objectContaining({ options: { elasticsearch: { analyzer: 'whole' } } }),
    );
    expect(text).not.toContain('opensearch');
  }
  const clash = { body: { ...body, destination: 'cluster', engine: 'opensearch' as const } };
  expect(await api.editor.refusal(importFiles, clash)).toMatchObject({ status: 400 });
});

test('a junction that is not named is found', async () => {
  expect(await importNode({ table: 'books', children: [{ table: 'tags' }] })).toMatchObject({
    field: {
      kind: 'many_to_many',
      through: { table: 'book_tags', match: { id: 'book_id' } },
      match: { tag_no: 'tag_no' },
    },
    guesses: [],
  });
});

test('a junction from a table to itself uses each of its keys once, and the choice is listed', async () => {
  const child = {
    table: 'books',
    columns: ['title'],
    relationship: { type: 'one_to_many', through_tables: ['sequels'] },
  };
  expect(await importNode({ table: 'books', children: [child] })).toMatchObject({
    field: { through: { match: { id: 'earlier' } }, match: { later: 'id' } },
    guesses: [expect.stringContaining('sequels_earlier_fkey is used')],
  });
});

test.each([
  [{ table: 'series', children: [{ table: 'prizes', columns: ['name'] }] }, 'no table or view "prizes". Check that'],
  [
    { table: 'books', children: [{ table: 'tags', relationship: { through_tables: ['book_tag'] } }] },
    '"book_tag". Did you mean "book_tags"?',
  ],
  [{ table: 'books', columns: ['titel'] }, 'no column "titel" in books. Did you mean "title"?'],
])('what the source lacks is an error that names it (%#)', async (node, cause) => {
  const files = [{ name: 'schema.json', text: JSON.stringify(node) }];
  const { message, remedy } = await api.editor.refusal(importFiles, {
    body: { tool: 'pgsync', files, source: 'library' },
  });
  expect(`${message} ${remedy}`).toContain(cause);
});

test("so is the table of one of flusso's aggregates", async () => {
  const text = 'version: 1\ntable: books\nfields: [{ count: prizes, table: prizes, foreign_key: book_id }]';
  const body = { tool: 'flusso' as const, files: [{ name: 'books.schema.yml', text }], source: 'library' };
  expect(await api.editor.refusal(importFiles, { body })).toMatchObject({
    message: 'The source has no table or view "prizes".',
  });
});
