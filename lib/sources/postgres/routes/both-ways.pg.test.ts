import { difference, intersection, isEqual, range, union, uniq, xorWith } from 'es-toolkit';
import { expect, test } from 'vitest';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { toKey, type Key } from '@/lib/model/documents/document';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { unfollowedOf } from '../check/unfollowed';
import { evaluate } from '../testing/evaluate';
import { EDGES, librarySql, randomChangeSql, RATED_BOOKS, readLibrary, TABLES } from '../testing/library';
import { createRandom } from '../testing/random';
import { EVERY_SHAPE, randomEntry } from '../testing/random-entry';
import { collect, useDatabase } from '../testing/use-database';
import { keysOfLinks } from './root-keys';
import { routesOf, type Route } from './routes';

const SEEDS = Number(process.env.TEST_SEEDS ?? 2);
const db = useDatabase();

async function keysOf(route: Route, links: Key[]) {
  const keys: Key[] = [];
  if (links.length > 0) for await (const found of keysOfLinks(db.source, route, links)) keys.push(...found.keys);
  return uniq(keys).sort();
}

/** Each row of each table, with its columns as the log would spell them. */
async function loggedRows() {
  const lists = Object.entries(TABLES).map(([table, { columns }]) => {
    const pairs = Object.keys(columns).map((name) => `'${name}', ${name}::text`);
    return `array(select json_build_object(${pairs}) from ${table}) as ${table}`;
  });
  return (await db.query(`select ${lists}`))[0] as Record<string, Record<string, string | null>[]>;
}

function linksOf({ link }: Route, rows: Record<string, string | null>[]) {
  const values = rows.map((row) => link.map((name) => row[name]!));
  return values.filter((parts) => parts.every((part) => part !== null)).map(toKey);
}

test.each(range(1, SEEDS + 1))(
  'a row leads back to just the documents that are built from it, seed %i',
  async (seed) => {
    const random = createRandom(seed);
    await db.query(librarySql(random));
    const rows = await loggedRows();
    const loops = EDGES.filter(({ from, to }) => from === to).map((edge) => ({
      ...edge,
      repeat: { match: edge.match },
    }));
    for (const { from, to, ...join } of [...EDGES, ...loops]) {
      const entry: IndexEntry = {
        table: from,
        fields: [{ name: 'ids', kind: 'ids', table: to, ...join, type: 'keyword' }],
      };
      const bound = await db.bind(entry);
      const built = await collect(db.source, bound, PLAIN_ENCODING, {});
      for (const row of rows[to]!.slice(0, 4)) {
        const id = TABLES[to]!.key.map((name) => row[name]).join('_');
        const forwards = built.filter(({ json }) => JSON.parse(json!).ids.includes(id)).map(({ key }) => key);
        const found = await Promise.all(
          routesOf(bound)
            .slice(1)
            .map((route) => keysOf(route, linksOf(route, [row]))),
        );
        // A child that holds the root's key is taken at its word, even where there is no such row.
        const backwards = intersection(
          uniq(found.flat()),
          built.map(({ key }) => key),
        );
        expect(backwards.sort(), JSON.stringify([entry, row])).toEqual(forwards.sort());
      }
    }
  },
);

test.each(range(1, SEEDS + 1))('every document that a change alters is found from its rows, seed %i', async (seed) => {
  const random = createRandom(100 + seed);
  await db.query(librarySql(random));
  const entries: IndexEntry[] = [
    ...EVERY_SHAPE.map((field) => ({ ...(seed % 2 ? RATED_BOOKS.entry : { table: 'books' }), fields: [field] })),
    ...random.times(6, 6, () => randomEntry(random)),
  ];
  const bound = await Promise.all(entries.map(db.bind));
  for (const each of bound) expect(await unfollowedOf(db.source, each)).toEqual([]);
  const snapshot = async () => {
    const data = await readLibrary(db.query);
    return { rows: await loggedRows(), documents: entries.map((entry) => evaluate(entry, data)) };
  };

  let [before, altered] = [await snapshot(), 0];
  for (let round = 0; round < 40; round++) {
    const change = random.times(1, 6, () => randomChangeSql(random)).join(';');
    await db.query(change);
    const after = await snapshot();
    for (const [at, entry] of entries.entries()) {
      const [old, next] = [before.documents[at]!, after.documents[at]!];
      const changed = union([...old.keys()], [...next.keys()]).filter((key) => !isEqual(old.get(key), next.get(key)));
      if (changed.length === 0) continue;
      const found: Key[] = [];
      for (const route of routesOf(bound[at]!)) {
        const { table } = route.table;
        found.push(
          ...(await keysOf(route, linksOf(route, xorWith(before.rows[table] ?? [], after.rows[table] ?? [], isEqual)))),
        );
      }
      expect(difference(changed, found), `${change}\n${JSON.stringify(entry)}`).toEqual([]);
      altered += changed.length;
    }
    before = after;
  }
  expect(altered).toBeGreaterThan(50);
});
