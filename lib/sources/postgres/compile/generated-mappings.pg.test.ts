import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { variantsOf } from '@/lib/model/definition/variants';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { cutRanges } from '../build/cut-ranges';
import { evaluate, REJECTED } from '../testing/evaluate';
import { librarySql, randomChangeSql, RATED_BOOKS, readLibrary } from '../testing/library';
import { createRandom } from '../testing/random';
import { EVERY_SHAPE, randomEntry } from '../testing/random-entry';
import { collect, SPARSE, useDatabase } from '../testing/use-database';

const SEEDS = Number(process.env.TEST_SEEDS ?? 8);
const MAPPINGS_PER_SEED = 20;

const db = useDatabase();

test.each(range(1, SEEDS + 1))('generated mappings give what a naive evaluator gives, seed %i', async (seed) => {
  const random = createRandom(seed);
  await db.query([librarySql(random), ...random.times(20, 20, () => randomChangeSql(random))].join(';'));
  const data = await readLibrary(db.query);

  for (let round = 0; round < MAPPINGS_PER_SEED; round++) {
    const entry: IndexEntry =
      round > 0
        ? randomEntry(random, { rejections: true })
        : { ...(seed % 2 ? RATED_BOOKS.entry : { table: 'books' }), fields: EVERY_SHAPE };
    const encoding = random.chance(0.3) ? SPARSE : PLAIN_ENCODING;
    const expected = evaluate(entry, data, encoding);
    const bound = await db.bind(entry);
    const hint = JSON.stringify(entry);
    expect(bound.problems, hint).toEqual([]);

    const { ranges } = await cutRanges(db.source, bound, encoding, { pageSize: random.int(5, 15) });
    const loaded = (await Promise.all(ranges.map((range) => collect(db.source, bound, encoding, range)))).flat();
    const documents = loaded.map(({ key, json }) => [key, json ? JSON.parse(json) : REJECTED]);
    expect(documents, hint).toEqual([...expected]);

    // By key the tables are read in other ways, and the bytes must be the same.
    const keys = [...expected.keys(), bound.entry.key.length === 1 ? '["99"]' : '["99","0"]'];
    expect(await collect(db.source, bound, encoding, { keys }), hint).toEqual(loaded);
  }
});

test.each(range(1, SEEDS + 1))('they do so for each value of forEach, and cut into passages, seed %i', async (seed) => {
  const random = createRandom(200 + seed);
  await db.query(librarySql(random));
  const data = await readLibrary(db.query);
  const entry = randomEntry(random);
  const below = (value) => [...(entry.filters ?? []), { column: 'score', op: 'lte', value }];
  // One paragraph fits a passage, and no two do.
  const text = { name: 'text', kind: 'sql', sql: "repeat('<p>alpha', score + 1)", transforms: ['html_to_text'] };
  const score = { name: 'score', type: 'short' };
  const variants = variantsOf({
    ...entry,
    forEach: { most: [1, 3] },
    filters: below({ var: 'most' }),
    split: { field: 'text', maxCharacters: 8 },
    fields: [...entry.fields, score, { ...text, type: 'text' }],
  });

  for (const [at, most] of [1, 3].entries()) {
    const rows = evaluate({ ...entry, filters: below(most), fields: [...entry.fields, score] }, data);
    const passages = [...rows.values()].flatMap((row) =>
      range(row.score + 1).map((chunk) => ({ ...row, text: 'alpha', chunk })),
    );
    expect(await db.documents(variants[at]), JSON.stringify(entry)).toEqual(passages);
  }
});
