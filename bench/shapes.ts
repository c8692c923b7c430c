// The compiler's SQL for trees and arrays, against hand-written SQL that gives the same bytes. Both are read one
// query at a time, for 5,000 keys each. What a load then does with each document is the same for any mapping.
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { range } from 'es-toolkit';
import { createTestDatabase } from '@/lib/local/testing/test-database';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import { compiledQuery } from '@/lib/sources/postgres/build/build-documents';
import { copyRows } from '@/lib/sources/postgres/build/copy-rows';
import { cutRanges } from '@/lib/sources/postgres/build/cut-ranges';
import { openDatabase, type Database } from '@/lib/sources/postgres/connection/database';
import type { Defer } from './clean-up';
import { count, medians, ratioFigure, timeMs, type Figure } from './figures';
import type { Workbench } from './workbench';

interface Workload {
  title: string;
  field: Field;
  /** The field for the products from `low` to `high`, as a join that gives `found.items`. */
  byHand(low: number, high: number): string;
}

const RANGE = 5000;

const BREADCRUMBS: Workload = {
  title: 'breadcrumbs five deep',
  field: {
    name: 'items',
    kind: 'values',
    table: 'categories',
    match: { category_id: 'id' },
    repeat: { match: { parent_id: 'id' }, farthestFirst: true },
    column: 'name',
    type: 'keyword',
  },
  byHand: (low, high) => `
    left join (
      with recursive up (id, parent_id, name, depth) as (
        select id, parent_id, name, 1 from categories
        where id in (select category_id from products where id between ${low} and ${high})
        union all
        select up.id, c.parent_id, c.name, depth + 1 from up join categories c on c.id = up.parent_id where depth < 32
      )
      select id, array_agg(name order by depth desc) as items from up group by id
    ) found on found.id = p.category_id`,
};

const ARRAY_JOIN: Workload = {
  title: 'an array join',
  field: { name: 'items', kind: 'values', table: 'tags', match: { tag_ids: 'id' }, column: 'label', type: 'keyword' },
  byHand: (low, high) => `
    left join (
      select o.id, array_agg(t.label order by item.position) as items
      from products o, unnest(o.tag_ids) with ordinality item (id, position) join tags t on t.id = item.id
      where o.id between ${low} and ${high} group by o.id
    ) found on found.id = p.id`,
};

/** 1,364 categories in five levels, with every product in the last. Each product names one to five of 500 tags. */
function shopSql(products: number): string {
  return `
    create table categories (id int primary key, parent_id int, name text not null);
    insert into categories select n, nullif((n - 1) / 4, 0), 'Category ' || n from generate_series(1, 1364) n;
    create table tags (id int primary key, label text not null);
    insert into tags select n, 'tag ' || n from generate_series(1, 500) n;
    create table products (id int primary key, title text, description text, price numeric(10, 2), category_id int, tag_ids int[]);
    insert into products
    select n, 'Product ' || md5(n::text), repeat(md5(n::text) || ' ', 6), n % 50000 / 100.0, 341 + n::int8 * 7919 % 1024,
      array(select 1 + (n::int8 * 31 + k * 97) % 500 from generate_series(0, n % 5) k)
    from generate_series(1, ${products}) n;
    create index on categories (parent_id);
    create index on products (category_id);
    create index on products using gin (tag_ids);`;
}

async function openShop(
  { serverUrl }: Workbench,
  products: number,
  defer: Defer,
): Promise<{ source: Database; products: number }> {
  const { url, query, drop } = await createTestDatabase(shopSql(products), serverUrl);
  defer(drop);
  await query('vacuum analyze');
  const source = openDatabase({ type: 'postgres', name: 'shop', url }, { purpose: 'bench' });
  defer(() => source.close());
  return { source, products };
}

type Shop = Awaited<ReturnType<typeof openShop>>;
type Take = (document: Uint8Array) => void;

function entryOf({ field }: Workload): IndexEntry {
  const columns = { id: 'long', title: 'text', description: 'text', price: 'decimal' } as const;
  return { table: 'products', fields: [...Object.entries(columns).map(([name, type]) => ({ name, type })), field] };
}

/** The statement for each range, with all that is asked of the source before the first. */
async function compiled({ source }: Shop, workload: Workload): Promise<string[]> {
  const bound = await bindEntry(source, entryOf(workload));
  const { ranges } = await cutRanges(source, bound, PLAIN_ENCODING);
  return ranges.map(compiledQuery(bound, PLAIN_ENCODING).sql);
}

function handWritten({ products }: Shop, { byHand }: Workload): string[] {
  return range(1, products + 1, RANGE).map(
    (low) => `
      select row_to_json(document) from products p ${byHand(low, low + RANGE - 1)},
        lateral (select p.id, p.title, p.description, p.price, coalesce(found.items, '{}') as items) document
      where p.id between ${low} and ${low + RANGE - 1} order by p.id`,
  );
}

/** Both kinds of statement are read by the same client, under the same settings. */
async function read({ source }: Shop, statements: string[], take?: Take): Promise<void> {
  for (const sql of statements) {
    const decode = (columns: (Buffer | null)[]): void => take?.(columns.at(-1)!);
    await Readable.from(copyRows(source, { sql, timeoutMs: 0, decode })).toArray();
  }
}

async function digestOf(work: (take: Take) => Promise<void>): Promise<string> {
  const hash = createHash('sha256');
  await work((document) => hash.update(document));
  return hash.digest('hex');
}

async function measure(bench: Workbench, workload: Workload, defer: Defer): Promise<Figure[]> {
  const [small, large] = [
    await openShop(bench, Math.ceil(bench.products / 10), defer),
    await openShop(bench, bench.products, defer),
  ];
  // This also brings the tables into memory.
  for (const shop of [small, large]) {
    const built = await digestOf(async (take) => read(shop, await compiled(shop, workload), take));
    if (built !== (await digestOf((take) => read(shop, handWritten(shop, workload), take))))
      throw new Error('The hand-written query gives other documents.');
  }
  // A turn takes under a second, so a few of them would mostly show the machine's noise.
  const { productMs, baselineMs, smallMs } = await medians({ ...bench, repeats: 5 * bench.repeats }, async () => ({
    productMs: await timeMs(async () => read(large, await compiled(large, workload))),
    baselineMs: await timeMs(() => read(large, handWritten(large, workload))),
    smallMs: await timeMs(async () => read(small, await compiled(small, workload))),
  }));
  return [
    ratioFigure(
      `${count(large.products)} documents with ${workload.title}, queried`,
      { productMs, baselineMs },
      'hand-written SQL',
      1.25,
    ),
    ratioFigure(
      'The same, against a tenth of the rows',
      { productMs, baselineMs: smallMs },
      `${count(small.products)} documents`,
      11,
    ),
  ];
}

export function breadcrumbs(bench: Workbench, defer: Defer): Promise<Figure[]> {
  return measure(bench, BREADCRUMBS, defer);
}

export function arrayJoin(bench: Workbench, defer: Defer): Promise<Figure[]> {
  return measure(bench, ARRAY_JOIN, defer);
}
