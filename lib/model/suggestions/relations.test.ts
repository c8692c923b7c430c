import { expect, it } from 'vitest';
import { AGGREGATE_KINDS, fieldSchema } from '../definition/field';
import type { Pipeline } from '../definition/pipeline';
import { valueAt } from '../edits/at-path';
import { includeColumns } from '../edits/columns';
import { setGroupBy } from '../edits/groups';
import { fieldsAt } from '../edits/outline';
import { validatePipeline } from '../validation/validate-pipeline';
import { aggregateField, groupedRelation } from './aggregates';
import { discoverRelations, handMadeRelation, likelyMatch } from './relations';
import { library, sketchCatalog } from './testing/catalog';

const tables = Object.values(library);
const summary = (table) => discoverRelations(table, tables).map(({ name, kind }) => `${kind} ${name}`);

it('finds relations in both directions, one-to-one by a unique index, and junctions', () => {
  expect(summary(library.books)).toEqual([
    'belongs_to author',
    'belongs_to editor',
    'has_many author_path',
    'many_to_many books',
    'has_many chapters',
    'has_many editor_path',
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
    'has_many ancestors',
    'has_many books_by_author',
    'has_many books_by_editor',
    'has_many children',
    'has_many descendants',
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

const shop = sketchCatalog({
  categories: { columns: ['id', 'parent_id int8>categories', 'name text'] },
  brands: { columns: ['id', 'name text'] },
  tags: { columns: ['id', 'label text'] },
  stores: { columns: ['id'] },
  products: {
    columns: ['id', 'category_id int8>categories', 'hotTagIds int8[]', 'tags text[]', 'brand jsonb', 'specs jsonb'],
  },
  shelves: { columns: ['id', 'product_id int8>products', 'store_id int8>stores', 'position int8'] },
  stock: { columns: ['id', 'product_id int8>products', 'store_id int8>stores', 'units int8'] },
});

it("offers trees, keys in arrays and in JSON from both sides, and a junction's own order", () => {
  const offered = (table) =>
    Object.fromEntries(discoverRelations(table, Object.values(shop)).map(({ name, relation }) => [name, relation]));
  expect(offered(shop.products)).toEqual({
    brand: { table: 'brands', match: { brand: 'id' }, matchPath: { brand: ['id'] } },
    category: { table: 'categories', match: { category_id: 'id' } },
    category_path: {
      table: 'categories',
      match: { category_id: 'id' },
      repeat: { match: { parent_id: 'id' }, farthestFirst: true },
    },
    hot_tags: { table: 'tags', match: { hotTagIds: 'id' } },
    stocks: { table: 'stock', match: { id: 'product_id' } },
    stores: {
      through: { table: 'shelves', match: { id: 'product_id' }, orderBy: [{ column: 'position' }] },
      table: 'stores',
      match: { store_id: 'id' },
    },
  });
  expect(offered(shop.tags)).toEqual({ products: { table: 'products', match: { id: 'hotTagIds' } } });
  expect(offered(shop.categories).descendants).toEqual({
    table: 'categories',
    match: { id: 'parent_id' },
    repeat: { match: { id: 'parent_id' } },
  });
});

it('groups by the other foreign key, and keeps the fields of a group valid as its columns change', () => {
  const field = groupedRelation(handMadeRelation(shop.products, shop.stock, { id: 'product_id' }), shop.stock);
  const path = ['indexes', 0, 'fields', 0];
  const start: Pipeline = {
    name: 'a',
    source: 'a',
    destinations: [],
    indexes: [{ table: 'products', fields: [field] }],
  };
  const regrouped = setGroupBy(start, path, ['units'], shop.stock.columns);
  const ticked = includeColumns(start, path, shop.stock.columns.slice(0, 1)).pipeline;
  const plain = setGroupBy(start, path, undefined, shop.stock.columns);
  const summary = (pipeline) =>
    `${valueAt(pipeline, [...path, 'groupBy'])}: ${fieldsAt(pipeline, path)
      .map(({ name }) => name)
      .sort()}`;
  expect([start, regrouped, ticked, plain].map(summary)).toEqual([
    'store_id: count,store_id,sum_units',
    'units: count,sum_units,units',
    'store_id,id: count,id,store_id,sum_units',
    'undefined: store_id',
  ]);
  expect([start, regrouped, ticked, plain].flatMap((pipeline) => validatePipeline(pipeline))).toEqual([]);
});
