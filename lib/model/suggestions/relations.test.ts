import { expect, it } from 'vitest';
import { fieldSchema } from '../definition/field';
import { AGGREGATE_KINDS, aggregateField } from './aggregates';
import { discoverRelations, handMadeRelation, likelyMatch } from './relations';
import { library, sketchCatalog } from './testing/catalog';

const tables = Object.values(library);
const summary = (table) => discoverRelations(table, tables).map(({ name, kind }) => `${kind} ${name}`);

it('finds relations in both directions, one-to-one by a unique index, and junctions', () => {
  expect(summary(library.books)).toEqual([
    'belongs_to author',
    'belongs_to editor',
    'many_to_many books',
    'has_many chapters',
    'has_many offers',
    'many_to_many sequels',
    'many_to_many shops',
    'has_one summary',
    'many_to_many tags',
  ]);
});

it('joins through a junction from the nearer table to the farther one', () => {
  expect(discoverRelations(library.books, tables).at(-1)?.relation).toEqual({
    through: { table: 'book_tags', match: { id: 'book_id' } },
    table: 'tags',
    match: { tag_id: 'id' },
  });
});

it('tells apart two keys from one table, and both directions of a table joined to itself', () => {
  expect(summary(library.authors)).toEqual([
    'belongs_to parent',
    'has_many books_by_author',
    'has_many books_by_editor',
    'has_many children',
  ]);
});

it('names a relation after a column such as created_by', () => {
  const tables = sketchCatalog({
    users: { columns: ['id'] },
    posts: { columns: ['id', 'created_by int8>users', 'assigned_to int8>users'] },
  });
  expect(discoverRelations(tables.posts, []).map(({ name }) => name)).toEqual(['created_by_user', 'assigned_to_user']);
});

it('keeps the order of a composite key, and names a schema other than public', () => {
  const from = { schema: 'public', table: 'loans', columns: ['b', 'a'] };
  const to = { schema: 'stock', table: 'copies', columns: ['branch', 'number'] };
  expect(discoverRelations({ ...library.loans, foreignKeys: [{ name: 'copy', from, to }] }, [])).toEqual([
    {
      name: 'copy',
      kind: 'belongs_to',
      relation: { schema: 'stock', table: 'copies', match: { b: 'branch', a: 'number' } },
    },
  ]);
});

it('guesses the columns and the kind of a join without a foreign key', () => {
  const { books, loans, summaries } = library;
  expect(likelyMatch(books, loans)).toEqual({ id: 'book_id' });
  expect(likelyMatch(loans, books)).toEqual({ book_id: 'id' });
  expect(handMadeRelation(books, loans, { id: 'book_id' })).toMatchObject({ name: 'loans', kind: 'has_many' });
  expect(handMadeRelation(loans, books, { book_id: 'id' })).toMatchObject({ name: 'book', kind: 'belongs_to' });
  expect(handMadeRelation(books, summaries, { id: 'book_id' })).toMatchObject({ name: 'summary', kind: 'has_one' });
});

it('aggregates over the column that is most likely meant', () => {
  const chapters = discoverRelations(library.books, tables).find(({ name }) => name === 'chapters')!;
  const fields = AGGREGATE_KINDS.map((kind) =>
    fieldSchema.parse(aggregateField(kind, chapters, library.book_chapters)),
  );
  expect(fields.map(({ name }) => name).join(' ')).toBe(
    'chapter_count has_chapters sum_pages avg_pages min_pages max_pages chapter_ids chapter_titles chapter_title',
  );
});
