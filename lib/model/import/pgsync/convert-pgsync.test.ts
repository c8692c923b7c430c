import { expect, test } from 'vitest';
import { convert } from '../testing/convert';
import { fixture } from '../testing/fixtures';
import { convertPgsync } from './convert-pgsync';

const fromJson = (schema: unknown) =>
  convert(convertPgsync, { name: 'schema.json', text: JSON.stringify(schema, null, 2) });

test('without a database, each guessed join and type is listed, in the file too', () => {
  const { pipeline, notes, text } = convert(convertPgsync, fixture('pgsync.json'));
  expect(pipeline.indexes[0]?.fields).toContainEqual(
    expect.objectContaining({ name: 'publisher', match: { publisher_id: 'id' } }),
  );
  for (const expected of [
    'Guessed (books.publisher): The join books.publisher_id = publishers.id',
    'Guessed (books): The types of id, isbn, publisher.name, publisher.country, cover.colour',
    'Not carried over (books.chapters.notes): The columns of notes',
  ]) {
    expect(notes).toContainEqual(expect.stringContaining(expected));
    expect(text).toContain(`# ${expected}`);
  }
});

test('whatever is not carried over is listed, even a key that is unknown', () => {
  const transform = {
    move: {},
    rename: { absent: 'x' },
    replace: { gone: { a: 'b' } },
    mapping: { lost: { type: 'long' } },
  };
  const scalar = { table: 'tags', columns: ['label', 'tag_no'], relationship: { variant: 'SCALAR', 'line\nbreak': 1 } };
  const { notes, pipeline } = fromJson([
    {
      database: 'a',
      routing: 'id',
      nodes: { table: 'books', columns: ['title'], base_tables: ['b'], transform, children: [scalar] },
    },
    { database: 'b', nodes: { table: 'books' } },
  ]);
  const dropped = notes.filter((note) => note.startsWith('Not carried over')).join('\n');
  for (const word of [
    'routing',
    'base_tables',
    'move',
    'absent',
    'gone',
    'lost',
    'tag_no',
    'line\nbreak',
    'It reads b',
  ]) {
    expect(dropped).toContain(word);
  }
  expect(pipeline.indexes).toMatchObject([{ index: 'a' }]);
});

test("several nodes share their index, and keep PGSync's delimiter, schema and ingest pipeline", () => {
  const nodes = [
    { table: 'books', schema: 'shop', columns: ['id'], primary_key: ['id', 'edition'] },
    { table: 'tags', columns: ['id'] },
  ];
  const { pipeline } = fromJson({ index: 'all', pipeline: 'enrich', nodes });
  expect(pipeline.destinations).toEqual([{ connection: 'pgsync_search', ingestPipeline: 'enrich' }]);
  expect(pipeline.indexes).toMatchObject([
    { name: 'all', index: 'all', schema: 'shop', key: ['id', 'edition'], keyDelimiter: '|' },
    { name: 'all_tags', index: 'all' },
  ]);
});

test('a through table may name a schema of its own', () => {
  const relationship = { type: 'one_to_many', through_tables: ['links.book_tags'] };
  const children = [{ table: 'tags', columns: ['label'], relationship }];
  expect(fromJson({ table: 'books', columns: ['id'], children }).pipeline.indexes[0]?.fields?.[1]).toMatchObject({
    through: { schema: 'links', table: 'book_tags', match: { id: 'book_id' } },
  });
});

test('names and values stay text in the SQL that is made of them', () => {
  const transform = { concat: { columns: ["it's", 'a"b'], destination: 'both' } };
  const { pipeline } = fromJson({ table: 't', columns: ['a"b', "doc->>it's"], transform });
  expect(pipeline.indexes[0]?.fields?.slice(1)).toMatchObject([
    { name: "doc_it's", sql: `"doc" ->> 'it''s'` },
    { name: 'both', sql: `concat_ws('', 'it''s', nullif("a""b"::text, ''))` },
  ]);
});

test('a malformed schema is refused with its file and line', () => {
  expect(() => fromJson([{ nodes: { table: 'books', columns: 'id' } }])).toThrow(
    'schema.json:5: "columns" must be a list, not text',
  );
  expect(() => fromJson({ database: 'library' })).toThrow('schema.json:1: "nodes" is missing');
});

test('without a database, all columns are mirrored, and routing and a lone base table are taken at their word', () => {
  const nodes = { table: 'shelf', primary_key: ['id'], base_tables: ['books'] };
  const { pipeline, notes } = fromJson({ index: 'shelf', routing: 'shop_id', nodes });
  expect(pipeline.indexes).toMatchObject([
    { allColumns: true, routing: 'shop_id', follows: [{ table: 'books', match: { id: 'id' } }] },
  ]);
  expect(notes.join()).toContain('Guessed (shelf): The view reads books by shelf.id = books.id');
});

test("a parent renames a child, or the child's fields, unless the child has renames of its own", () => {
  const child = (table: string, transform?: object) => ({ table, columns: ['name'], transform });
  const { pipeline, notes } = fromJson({
    table: 'books',
    columns: ['id', 'authors'],
    transform: { rename: { tags: 'labels', authors: { name: 'author' }, shops: 'sellers' } },
    children: [child('tags'), child('authors'), child('shops', { rename: { name: 'shop' } })],
  });
  expect(pipeline.indexes[0]?.fields).toMatchObject([
    { name: 'id' },
    { name: 'labels', fields: [{ name: 'name' }] },
    { name: 'authors', fields: [{ name: 'author', column: 'name' }] },
    { name: 'shops', fields: [{ name: 'shop', column: 'name' }] },
  ]);
  expect(notes.filter((note) => note.includes('"rename"'))).toEqual([expect.stringContaining('of "shops"')]);
});
