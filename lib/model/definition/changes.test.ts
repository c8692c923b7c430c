import { describe, expect, it } from 'vitest';
import { setAt } from '../edits/at-path';
import type { Path } from '../errors';
import { describeChange, entriesToRebuild, pipelineChanges } from './changes';
import type { Pipeline } from './pipeline';

const saved: Pipeline = {
  name: 'library',
  source: 'db',
  destinations: [{ connection: 'search' }],
  indexes: [
    {
      name: 'books',
      table: 'books',
      fields: [
        { name: 'id', type: 'long' },
        { name: 'title', type: 'text' },
        { name: 'author', kind: 'belongs_to', table: 'authors', match: { author_id: 'id' }, fields: [] },
      ],
    },
    { name: 'a', index: 'all', table: 'authors', allColumns: true },
    { name: 'b', index: 'all', table: 'tags', allColumns: true },
  ],
};
const books = ['indexes', 0];

describe('entriesToRebuild', () => {
  it.each<[string, Path, unknown, string[]]>([
    ['a name', ['name'], 'other', []],
    ['a batch size', ['destinations', 0, 'batchSize'], 10, []],
    ['a cursor', [...books, 'cursor'], 'updated_at', []],
    ['a relation cursor', [...books, 'fields', 2, 'cursor'], 'updated_at', []],
    ['a removed destination', ['destinations', 0], undefined, []],
    ['a removed index', books, undefined, []],
    ['a disabled index', [...books, 'enabled'], false, []],
    ['a type', [...books, 'fields', 1, 'type'], 'keyword', ['books']],
    ['an empty key', [...books, 'key'], [], ['books']],
    ['one entry of a shared index', ['indexes', 1, 'exclude'], ['bio'], ['a', 'b']],
    ['an entry that leaves a shared index', ['indexes', 1], undefined, ['b']],
    ['the source', ['source'], 'replica', ['books', 'a', 'b']],
    ['row-level security', ['rowSecurity'], 'apply', ['books', 'a', 'b']],
    ['a prefix', ['destinations', 0, 'indexPrefix'], 'eu', ['books']],
    ['a second destination', ['destinations', 1], { connection: 'search' }, ['books', 'a', 'b']],
  ])('%s', (_, path, value, expected) => {
    const edited = setAt(saved, path, value);
    expect(entriesToRebuild(saved, edited)).toEqual(expected);
    expect(pipelineChanges(saved, edited)).toHaveLength(1);
  });

  it('the default of rowSecurity, spelled out, is no change at all', () => {
    expect(pipelineChanges(saved, { ...saved, rowSecurity: 'refuse' })).toEqual([]);
  });
});

it('sees no change where a default is written out', () => {
  let edited = setAt(saved, [...books, 'fields', 0], { name: 'id', kind: 'column', column: 'id', type: 'long' });
  edited = setAt(setAt(edited, [...books, 'schema'], 'public'), [...books, 'filters'], []);
  expect(pipelineChanges(saved, edited)).toEqual([]);
});

it('describes each change by the dotted name of its field', () => {
  const [id, title, author] = saved.indexes[0]!.fields!;
  const fields = [{ ...title, searchable: true }, id, { ...author, fields: [{ name: 'constructor', type: 'text' }] }];
  expect(pipelineChanges(saved, setAt(saved, [...books, 'fields'], fields)).map(describeChange)).toEqual([
    'books: field title: searchable from unset to true',
    'books: field author.constructor added',
    'books: field title moved',
  ]);
});
