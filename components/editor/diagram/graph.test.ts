import { expect, it } from 'vitest';
import type { Field } from '@/lib/model/field';
import { boxesOf } from './graph';

const chapters = { table: 'chapters', match: { id: 'book_id' } };
const tags = { through: { table: 'book_tags', match: { id: 'book_id' } }, table: 'tags', match: { tag_id: 'id' } };

it('draws a table once for each join to it, with the fields that use that join', () => {
  const fields: Field[] = [
    { name: 'about', kind: 'object', fields: [{ name: 'heading', column: 'title', type: 'text' }] },
    { name: 'pages', kind: 'sum', ...chapters, column: 'pages' },
    {
      name: 'chapters',
      kind: 'has_many',
      ...chapters,
      fields: [{ name: 'notes', kind: 'count', table: 'notes', match: { id: 'chapter_id' } }],
    },
    { name: 'first', kind: 'has_one', ...chapters, fields: [] },
    { name: 'tags', kind: 'many_to_many', ...tags, fields: [{ name: 'label', type: 'keyword' }] },
  ];
  const boxes = boxesOf({ name: 'p', source: 's', destinations: [], indexes: [{ table: 'books', fields }] }, 0);
  const tableOfBox = (id?: string) => boxes.find((box) => box.id === id)?.table.table;
  expect(
    boxes.map((box) => [
      tableOfBox(box.join?.from),
      box.table.table,
      box.fields.map(({ name }) => name),
      [...box.mapped.keys()],
    ]),
  ).toEqual([
    [undefined, 'books', [], ['title']],
    ['books', 'chapters', ['pages', 'chapters'], ['pages']],
    ['chapters', 'notes', ['notes'], []],
    ['books', 'chapters', ['first'], []],
    ['books', 'book_tags', ['tags'], []],
    ['book_tags', 'tags', ['tags'], ['label']],
  ]);
});
