import { describe, expect, it } from 'vitest';
import type { IndexEntry, Pipeline } from '../definition/pipeline';
import { levelAt } from '../edits/outline';
import { validatePipeline } from '../validation/validate-pipeline';
import { discoverRelations } from './relations';
import { embeddedRelation, mirrorEntry, startingEntry } from './starting-mapping';
import { suggest } from './suggest';
import { library, sketchCatalog } from './testing/catalog';

const pipelineOf = (entry: IndexEntry): Pipeline => ({ name: 'p', source: 's', destinations: [], indexes: [entry] });
const offers = (pipeline: Pipeline, { path = ['indexes', 0], table = library.books, knownColumns } = {}) =>
  suggest({ pipeline, level: levelAt(pipeline, path), table, knownColumns });
const embed = (name, table) =>
  embeddedRelation(
    discoverRelations(library.books, Object.values(library)).find((found) => found.name === name)!,
    table,
  );

describe('the starting mapping', () => {
  it('guesses types and flags, and leaves out secrets, bytes and the deletion marker', () => {
    expect(startingEntry(library.books).fields).toEqual([
      { name: 'id', type: 'long' },
      { name: 'title', type: 'text', searchable: true, weight: 3 },
      { name: 'isbn', type: 'identifier', searchable: true },
      { name: 'status', type: 'keyword', facet: true },
      { name: 'price', type: 'decimal', filterable: true, sortable: true },
      { name: 'author_id', type: 'long' },
      { name: 'editor_id', type: 'long' },
      { name: 'shop_lat', type: 'decimal' },
      { name: 'shop_lng', type: 'decimal' },
      { name: 'updated_at', type: 'timestamp' },
    ]);
  });

  it('keeps secrets out of mirrors and embedded relations', () => {
    expect(mirrorEntry(library.books)).toEqual({
      name: 'books',
      table: 'books',
      allColumns: true,
      exclude: ['apiKey'],
    });
    expect(embed('author', library.authors)).toMatchObject({
      fields: [{ name: 'id' }, { name: 'name', searchable: true, facet: true }, { name: 'parent_id' }],
    });
  });

  it('finds a key where there is no primary one, and gives fields names that engines take', () => {
    const { coded, log, view } = sketchCatalog({
      coded: { columns: ['code text!', 'a.b text', 'a_b text', '_id text', 'at point'], key: [], unique: ['code'] },
      log: { columns: ['id'], key: [] },
      view: { columns: ['id'], key: [], kind: 'view' },
    });
    expect([coded, log, view].map((table) => startingEntry(table).key)).toEqual([['code'], [], ['id']]);
    expect(startingEntry(coded).fields?.slice(1)).toMatchObject([
      { name: 'a_b', column: 'a.b' },
      { name: 'a_b_2', column: 'a_b' },
      { name: 'id', column: '_id' },
      { name: 'at', kind: 'geo', column: 'at' },
    ]);
  });
});

describe('suggestions', () => {
  const start = pipelineOf(startingEntry(library.books));

  it('offers soft delete, a point and a cursor, each until it is taken', () => {
    let pipeline = start;
    for (const title of [
      'Soft delete by deleted_at',
      'Make a point of shop_lat and shop_lng',
      'Use updated_at as cursor',
    ]) {
      expect(offers(pipeline)[0]?.title).toBe(title);
      pipeline = offers(pipeline)[0]!.apply().pipeline;
    }
    expect(offers(pipeline)).toEqual([]);
    expect(pipeline.indexes[0]).toMatchObject({ softDelete: { column: 'deleted_at' }, cursor: 'updated_at' });
    expect(pipeline.indexes[0]?.fields?.slice(-2)).toMatchObject([
      { name: 'updated_at' },
      { name: 'shop_location', kind: 'geo', lat: 'shop_lat', lon: 'shop_lng' },
    ]);
    expect(validatePipeline(pipeline)).toEqual([]);
  });

  it('offers a column added since the last save, but none that was left out then', () => {
    const pipeline = pipelineOf({ table: 'books', fields: [{ name: 'title', type: 'text', searchable: true }] });
    const knownColumns = library.books.columns
      .map(({ name }) => name)
      .filter((name) => !['isbn', 'apiKey'].includes(name));
    const added = offers(pipeline, { knownColumns }).filter(({ title }) => title.startsWith('Add'));
    expect(added.map(({ title }) => title)).toEqual(['Add new column isbn']);
    expect(added[0]?.apply().pipeline.indexes[0]?.fields?.map(({ name }) => name)).toEqual(['title', 'isbn']);
  });

  it('offers to exclude a secret from a mirror that names it', () => {
    const fields = [{ name: 'apiKey', type: 'keyword' }];
    const [offer] = offers(pipelineOf({ table: 'books', allColumns: true, fields }));
    expect(offer?.apply().pipeline.indexes[0]).toMatchObject({ exclude: ['apiKey'], fields: [] });
  });

  it('offers search flags where there are none', () => {
    const fields = [
      { name: 'title', type: 'text' },
      { name: 'price', type: 'decimal' },
    ];
    const offer = offers(pipelineOf({ table: 'books', fields })).at(-1);
    expect(offer?.apply().pipeline.indexes[0]?.fields).toEqual([
      { ...fields[0], searchable: true, weight: 3 },
      fields[1],
    ]);
  });

  it('offers to skip the deleted rows of a relation', () => {
    const pipeline = pipelineOf({ table: 'books', fields: [embed('chapters', library.book_chapters)] });
    const [offer] = offers(pipeline, { path: ['indexes', 0, 'fields', 0], table: library.book_chapters });
    expect(offer?.apply().pipeline.indexes[0]?.fields?.[0]).toMatchObject({
      filters: [{ column: 'is_deleted', op: 'neq', value: true }],
    });
  });
});
