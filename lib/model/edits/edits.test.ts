import { describe, expect, it } from 'vitest';
import { fieldSchema, isParent, kindOf, type Field } from '../definition/field';
import type { Pipeline } from '../definition/pipeline';
import { looksSecret } from '../suggestions/column-names';
import { library } from '../suggestions/testing/catalog';
import { validatePipeline } from '../validation/validate-pipeline';
import { setAt, unsetAt, valueAt } from './at-path';
import { excludeColumns, includeColumns, includedColumns } from './columns';
import { duplicateField, groupField, moveField, removeField, renameField, ungroupField } from './fields';
import { record, redo, startHistory, undo } from './history';
import { addHop, placeHops, removeHop } from './hops';
import { changeColumn, changeKind, changeType, kindsFor, nameAfterColumn } from './kinds';
import { canNest, fieldAt, levelAt, outline, ownerOf } from './outline';

const books: Pipeline = {
  name: 'library',
  source: 'db',
  destinations: [],
  indexes: [
    {
      table: 'books',
      softDelete: { field: 'gone' },
      options: { meilisearch: { primaryKey: 'id' } },
      fields: [
        { name: 'id', type: 'long' },
        { name: 'gone', column: 'deleted_at', type: 'timestamp', format: 'unix' },
        { name: 'about', kind: 'object', fields: [{ name: 'title', type: 'text' }] },
        {
          name: 'tags',
          kind: 'many_to_many',
          through: { table: 'book_tags', match: { id: 'book_id' } },
          table: 'tags',
          match: { tag_id: 'id' },
          limit: 3,
          fields: [
            { name: 'id', type: 'long' },
            { name: 'label', type: 'keyword', searchable: true },
          ],
        },
      ],
    },
  ],
};
const root = ['indexes', 0];
const at = (...positions: number[]) => [...root, ...positions.flatMap((position) => ['fields', position])];
const names = ({ pipeline }: { pipeline: Pipeline }) =>
  outline(pipeline, root)
    .map((placed) => placed.names.join('.'))
    .join(' ');

describe('paths', () => {
  it('leaves the original alone and shares what did not change', () => {
    const edited = setAt(books, [...at(0), 'required'], true);
    expect(fieldAt(books, at(0))).toEqual({ name: 'id', type: 'long' });
    expect(fieldAt(edited, at(3))).toBe(fieldAt(books, at(3)));
  });

  it('takes any name as a key', () => {
    expect(valueAt({}, ['constructor'])).toBeUndefined();
    expect(JSON.stringify(setAt({}, ['__proto__', 'a'], 1))).toBe('{"__proto__":{"a":1}}');
  });

  it('removes a holder with its last setting', () => {
    expect(unsetAt(books, [...root, 'options', 'meilisearch', 'primaryKey']).indexes[0]).not.toHaveProperty('options');
  });

  it('finds the field and the table behind a path', () => {
    expect(ownerOf([...at(3), 'through', 'match', 'id'])).toEqual(at(3));
    expect([at(2, 0), at(3), at(3, 1)].map((path) => levelAt(books, path).table.table)).toEqual([
      'books',
      'tags',
      'tags',
    ]);
  });
});

describe('fields', () => {
  it('renames without changing the column, and what named the field follows', () => {
    const { pipeline } = renameField(books, at(0), 'key');
    expect(fieldAt(pipeline, at(0))).toEqual({ name: 'key', column: 'id', type: 'long' });
    expect(pipeline.indexes[0]?.options?.meilisearch?.primaryKey).toBe('key');
    expect(renameField(pipeline, at(0), 'id').pipeline).toEqual(books);
  });

  describe('the keys that name a field', () => {
    const naming = (title: string, id = 'id') => ({
      split: { field: id, maxCharacters: 100 },
      search: { rankBy: [{ field: title, direction: 'asc' }, { field: 'tags.id' }] },
      tests: [{ query: 'a' }, { query: 'b', filters: { [title]: ['Moss'], gone: [1] } }],
    });
    const named = setAt(books, root, { ...books.indexes[0], ...naming('about.title') });
    const keysOf = ({ indexes: [entry] }: Pipeline) => ({
      split: entry.split,
      search: entry.search,
      tests: entry.tests,
    });

    it.each([
      ['a rename', () => renameField(named, at(0), 'key'), naming('about.title', 'key')],
      ['a rename in an object', () => renameField(named, at(2, 0), 'id'), naming('about.id')],
      ['a rename of the object', () => renameField(named, at(2), 'info'), naming('info.title')],
      ['a move', () => moveField(named, at(2, 0), root, 0), naming('title')],
      ['grouping', () => groupField(named, at(2)), naming('group.about.title')],
      ['ungrouping', () => ungroupField(named, at(2)), naming('title')],
      ['nothing into an object, where they need the top', () => groupField(named, at(0)), naming('about.title')],
    ])('follow %s', (_, edit, expected) => {
      expect(keysOf(edit().pipeline)).toEqual(expected);
    });

    it('stay with a sibling whose name a field had by mistake', () => {
      const mistaken = renameField(named, at(1), 'id').pipeline;
      expect(renameField(mistaken, at(1), 'idle').pipeline.indexes[0]?.split?.field).toBe('id');
    });

    it('follow outside the entry once no other entry needs the old name', () => {
      const entry = { table: 'books', index: 'all', fields: [{ name: 'id', type: 'long' }] };
      const shared = {
        ...books,
        destinations: [{ connection: 'search', primaryKey: 'id' }],
        indexes: [{ ...entry, search: { rankBy: [{ field: 'id' }] } }, entry],
      } as Pipeline;
      const names = ({ destinations, indexes }: Pipeline) => [
        destinations[0].primaryKey,
        indexes[0].search.rankBy[0].field,
      ];
      const second = ['indexes', 1, 'fields', 0];
      const half = renameField(shared, second, 'key').pipeline;
      expect(names(half)).toEqual(['id', 'id']);
      expect(names(renameField(half, at(0), 'key').pipeline)).toEqual(['key', 'key']);
      const borrowing = setAt(shared, [...at(0), 'name'], 'key');
      expect(names(renameField(borrowing, second, 'key').pipeline)).toEqual(['key', 'key']);
    });
  });

  it('keeps soft delete when its field is renamed, moved or removed', () => {
    for (const { pipeline } of [renameField(books, at(1), 'x'), groupField(books, at(1)), removeField(books, at(1))]) {
      expect(pipeline.indexes[0]?.softDelete).toEqual({ column: 'deleted_at' });
    }
  });

  it.each([
    [at(0), root, 2, 'gone id about about.title tags tags.id tags.label', at(1)],
    [at(3), root, 0, 'tags tags.id tags.label id gone about about.title', at(0)],
    [at(0), at(2), 1, 'gone about about.title about.id tags tags.id tags.label', at(1, 1)],
    [at(2, 0), root, 4, 'id gone about tags tags.id tags.label title', at(4)],
  ])('moves %j into %j at %i', (path, parent, position, expected, landing) => {
    const moved = moveField(books, path, parent, position);
    expect([names(moved), moved.path]).toEqual([expected, landing]);
  });

  it('nests a field only where it reads the same table', () => {
    expect([at(2), at(3), at(1)].map((parent) => canNest(books, at(0), parent))).toEqual([true, false, false]);
    expect(canNest(books, at(2), at(2))).toBe(false);
  });

  it('groups, ungroups and duplicates', () => {
    expect(ungroupField(groupField(books, at(0)).pipeline, at(0)).pipeline).toEqual(books);
    const { pipeline, path } = duplicateField(books, at(0));
    expect(fieldAt(pipeline, path)).toEqual({ name: 'id_2', column: 'id', type: 'long' });
  });
});

describe('columns', () => {
  const { columns } = library.books;
  const isbn = columns.filter(({ name }) => name === 'isbn');

  it('adds a column in front of the relations, and removes one from an object but not from a relation', () => {
    expect(names(includeColumns(books, root, isbn))).toBe('id gone about about.title isbn tags tags.id tags.label');
    expect(names(excludeColumns(books, levelAt(books, root), ['id', 'title']))).toBe(
      'gone about tags tags.id tags.label',
    );
  });

  it('puts a ticked column where the table has it', () => {
    expect(names(includeColumns(books, root, isbn, { order: columns }))).toMatch(/^id isbn gone /);
    const { pipeline } = excludeColumns(books, levelAt(books, root), ['id']);
    expect(names(includeColumns(pipeline, root, columns.slice(0, 1), { order: columns }))).toMatch(/^id gone /);
  });

  it('ticks and unticks the columns of a mirror through `exclude`', () => {
    const mirror = { ...books, indexes: [{ table: 'books', allColumns: true }] };
    const { pipeline } = excludeColumns(mirror, levelAt(mirror, root), ['isbn']);
    const secrets = columns.filter(looksSecret);
    const included = (edited: Pipeline) => includedColumns(edited, levelAt(edited, root), columns).size;
    expect(included(pipeline)).toBe(columns.length - 1 - secrets.length);
    expect(includeColumns(pipeline, root, isbn).pipeline).toEqual(mirror);
    const named = includeColumns(mirror, root, secrets);
    expect([names(named), included(named.pipeline)]).toEqual([
      secrets.map(({ name }) => name).join(' '),
      columns.length,
    ]);
  });
});

describe('kinds', () => {
  const start = { column: 'id', type: 'long' as const, fields: [{ name: 'id', type: 'long' as const }] };

  it('gives a valid field for every change of kind, and for every change from there', () => {
    for (const first of [at(0), at(3)].map((path) => fieldAt(books, path)!)) {
      for (const second of kindsFor(first).map((kind) => changeKind(first, kind, start))) {
        for (const third of kindsFor(second).map((kind) => changeKind(second, kind, start))) {
          expect(fieldSchema.parse(third)).toEqual(third);
          const pipeline = { ...books, indexes: [{ table: 'books', fields: [third] }] };
          expect(validatePipeline(pipeline)).toEqual([]);
        }
      }
    }
  });

  it('reads the same column after a change to SQL and back', () => {
    const gone = fieldAt(books, at(1))!;
    for (const field of [gone, { name: 'odd', column: 'Say "Hi"', type: 'text' } as const]) {
      expect(changeKind(changeKind(field, 'sql', start), 'column', start)).toEqual(field);
    }
    const lower = { name: 'x', kind: 'sql', sql: "coalesce(lower(Title), 'id')", type: 'text' } as const;
    expect(changeKind(lower, 'column', { ...start, columns: ['id', 'lower', 'title'] })).toHaveProperty(
      'column',
      'title',
    );
  });

  it('gives back what a field had when it returns to an earlier kind', () => {
    const lower = { name: 'x', kind: 'sql', sql: 'lower(title)', type: 'text', transforms: ['trim'] } satisfies Field;
    const point = { name: 'x', kind: 'geo', lat: 'a', lon: 'b' } as const;
    for (const earlier of [fieldAt(books, at(1))!, fieldAt(books, at(3))!, lower, point]) {
      for (const kind of kindsFor(earlier)) {
        const other = changeKind(earlier, kind, { ...start, columns: ['title'] });
        expect(changeKind(other, kindOf(earlier), { ...start, columns: ['title'], earlier }), kind).toEqual(earlier);
      }
    }
  });

  it('flattens a relation to the values of its searched field, and keeps its join', () => {
    const tags = fieldAt(books, at(3))!;
    const { fields, ...join } = isParent(tags) ? tags : { fields: [] };
    expect(changeKind(tags, 'values', start)).toEqual({ ...join, kind: 'values', column: 'label', type: 'keyword' });
  });

  it('follows a new column with its type', () => {
    const list = changeColumn(fieldAt(books, at(1))!, 'codes', { type: 'keyword', array: true });
    expect(list).toEqual({ name: 'gone', column: 'codes', type: 'keyword', array: true });
    expect(changeColumn(list, 'id', { type: 'long' })).toEqual({ name: 'gone', column: 'id', type: 'long' });
  });

  it('names a field after its new column only where it was named after the old one', () => {
    const total = { kind: 'sum', table: 'chapters', match: { id: 'book_id' }, column: 'pages' } as const;
    const names = ['sum_pages', 'pages', 'length', 'subpages'].map((name) =>
      nameAfterColumn({ ...total, name }, 'words'),
    );
    expect(names).toEqual(['sum_words', 'words', 'length', 'subpages']);
    expect(nameAfterColumn({ name: 'title', type: 'text' }, 'a.b')).toBe('a_b');
  });

  it('drops the keys of the old type', () => {
    expect(changeType(fieldAt(books, at(1))!, 'boolean')).toEqual({
      name: 'gone',
      column: 'deleted_at',
      type: 'boolean',
    });
  });
});

it('adds and removes the hops of a relation', () => {
  const tags = fieldAt(books, at(3));
  const longer = addHop(tags, { table: 'aliases', match: { tag_id: 'id' } }, { real_id: 'id' });
  const placed = placeHops(longer, { schema: 'public', table: 'books' });
  expect(placed.map(({ near, hop, path }) => [near.table, hop.table, path])).toEqual([
    ['books', 'book_tags', ['through', 0]],
    ['book_tags', 'aliases', ['through', 1]],
    ['aliases', 'tags', []],
  ]);
  expect(removeHop(longer, 1)).toEqual({ ...tags, match: { real_id: 'id' } });
  expect(fieldSchema.parse(removeHop(tags, 0)).kind).toBe('has_many');
});

it('undoes a run of keystrokes as one step, and forgets the future after a new edit', () => {
  const typed = record(record(record(startHistory(''), 'a', 'name'), 'ab', 'name'), 'ab!');
  expect([undo(typed).present, undo(undo(typed)).present, redo(undo(typed)).present]).toEqual(['ab', '', 'ab!']);
  expect(redo(record(undo(typed), 'x')).present).toBe('x');
});
