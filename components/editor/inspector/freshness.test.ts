import { expect, it } from 'vitest';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { warningAt } from '@/lib/model/problem';
import { describeObstacles, needsCheck, obstaclesOf, tablesRead } from './freshness';

const PIPELINE: Pipeline = {
  name: 'library',
  source: 'library',
  destinations: [],
  indexes: [
    {
      table: 'books',
      fields: [
        { name: 'title', type: 'text' },
        {
          name: 'tags',
          kind: 'many_to_many',
          table: 'tags',
          match: { tag_id: 'id' },
          through: { table: 'book_tags', match: { id: 'book_id' } },
          filters: [{ not: { exists: { table: 'banned', match: { id: 'tag_id' } } } }],
          fields: [{ name: 'label', type: 'text' }],
        },
      ],
    },
  ],
};
const [TITLE, TAGS] = [
  ['indexes', 0, 'fields', 0],
  ['indexes', 0, 'fields', 1],
];
const LABEL = [...TAGS, 'fields', 0];

it('finds every table on the way to a field, those of filters included', () => {
  expect(tablesRead(PIPELINE, LABEL).map(({ table }) => table)).toEqual(['books', 'book_tags', 'tags', 'banned']);
  expect([needsCheck(PIPELINE, TITLE), needsCheck(PIPELINE, LABEL)]).toEqual([false, true]);
});

it("holds a relation's filter against its fields, and the index's filter against none", () => {
  const problems = [
    warningAt([...TAGS, 'filters', 0], 'sql_volatile', 'It reads the clock, so it waits', 'Compare a column.'),
    warningAt(['indexes', 0, 'filters', 0], 'sql_reads_tables', 'It reads other tables, so it waits'),
  ];
  expect(obstaclesOf(PIPELINE, TITLE, [], problems)).toEqual([]);
  const view = { table: 'banned', kind: 'view', rowSecurity: false } as const;
  expect(describeObstacles(obstaclesOf(PIPELINE, LABEL, [view], problems))).toBe(
    'banned is a view. It reads the clock. A table of this database is followed at once. Compare a column.',
  );
});
