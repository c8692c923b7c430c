import { clamp, sumBy } from 'es-toolkit';
import { tableOf } from '@/lib/model/definition/relation';
import { isRejection, toKey, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { RangeOptions, Ranges } from '@/lib/sources/feed';
import { rootTable, type BoundEntry } from '../catalog/bound-entry';
import { rootConditions } from '../compile/filter-sql';
import { isIndexedInOrder } from '../compile/join';
import { keyList, keyOperands, rangeSql } from '../compile/selection';
import { where } from '../compile/step-sql';
import { queryArrays, queryRows, type Database } from '../connection/database';
import { isDataError, isTimeout } from '../connection/source-error';
import { fromTable } from '../quote';
import { buildDocuments, compiledQuery, QUERY_BYTES } from './build-documents';
import { listKeys } from './list-keys';

export const RANGE_DOCUMENTS = 5000;
const SAMPLE_DOCUMENTS = 8;
/** Each query of the walk passes at most this many rows, so that it is short. */
const ROWS_PER_QUERY = 500_000;
/** Where no index serves the key every range reads the whole table, so their number must not grow with it. */
const UNINDEXED_RANGES = 8;
const SCAN_TIMEOUT_MS = 30 * 60_000;
const COUNT_TIMEOUT_MS = 5000;

export async function cutRanges(
  source: Database,
  bound: BoundEntry,
  encoding: Encoding,
  options: RangeOptions = {},
): Promise<Ranges> {
  compiledQuery(bound, encoding);
  const table = rootTable(bound);
  const { key } = bound.entry;
  const counting = countDocuments(source, bound, options.exactCount ? SCAN_TIMEOUT_MS : COUNT_TIMEOUT_MS);
  if (key.length === 0) return { ranges: [{}], expected: (await counting) ?? table.rows ?? 0 };

  async function findEnds(): Promise<{ ends: Key[]; rows: number }> {
    const indexed = isIndexedInOrder(table, key.slice(0, 1));
    const size = options.pageSize ?? (indexed ? await pageSizeOf(source, bound, encoding) : RANGE_DOCUMENTS);
    const ends = indexed ? await walkIndex(source, bound, size) : await scanOnce(source, bound, size, options.pageSize);
    return { ends, rows: table.rows ?? ends.length * size };
  }
  const [{ ends, rows }, counted] = await Promise.all([findEnds(), counting]);
  const ranges = [undefined, ...ends].map((after, at) => ({
    ...(after && { after }),
    ...(ends[at] && { upTo: ends[at] }),
  }));
  return { ranges, expected: counted ?? rows };
}

async function countDocuments(source: Database, bound: BoundEntry, timeoutMs: number): Promise<number | undefined> {
  const conditions = where(rootConditions(bound));
  const text = `select count(*)::float8 as count from ${fromTable(tableOf(bound.entry))}${conditions}`;
  try {
    const rows = await queryRows<{ count: number }>(source, text, { timeoutMs });
    return rows[0]!.count;
  } catch (error) {
    if (isDataError(error) || isTimeout(error)) return undefined;
    throw error;
  }
}

/** Samples both ends, since old rows and new ones often differ. A range that turns out larger is still streamed. */
async function pageSizeOf(source: Database, bound: BoundEntry, encoding: Encoding): Promise<number> {
  const first = await listKeys(source, bound, { conditions: [], limit: SAMPLE_DOCUMENTS });
  const last = await listKeys(source, bound, { conditions: [], limit: SAMPLE_DOCUMENTS, descending: true });
  let [documents, bytes] = [0, 0];
  for await (const batch of buildDocuments(source, bound, encoding, { keys: [...first, ...last] })) {
    documents += batch.length;
    bytes += sumBy(batch, (built) => (isRejection(built) ? 0 : built.body.length));
  }
  return bytes === 0 ? RANGE_DOCUMENTS : clamp(Math.floor((QUERY_BYTES * documents) / bytes), 1, RANGE_DOCUMENTS);
}

async function walkIndex(source: Database, bound: BoundEntry, size: number): Promise<Key[]> {
  const key = keyOperands(bound);
  const columns = key.map((_, at) => ({ sql: `_end$.k${at}` }));
  const steps = clamp(Math.floor(ROWS_PER_QUERY / size), 1, 1000);
  const present = key.map(({ sql }) => `${sql} is not null`);
  const next = (conditions: string[]): string =>
    `select ${keyList(key)} from ${fromTable(tableOf(bound.entry))}${where([...conditions, ...present])}
    order by ${keyList(key)} offset ${size - 1} limit 1`;

  const ends: Key[] = [];
  for (let found = steps; found === steps;) {
    const text = `with recursive _end$ (${key.map((_, at) => `k${at}`).join(', ')}) as (
        (${next(rangeSql(key, { after: ends.at(-1) }))})
        union all select _next.* from _end$, lateral (${next([`(${keyList(key)}) > (${keyList(columns)})`])}) _next
      ) select ${keyList(columns, '::text')} from _end$ limit ${steps}`;
    const page = await readKeys(source, text);
    ends.push(...page);
    found = page.length;
  }
  return ends;
}

async function scanOnce(source: Database, bound: BoundEntry, size: number, exact?: number): Promise<Key[]> {
  const key = keyOperands(bound);
  const columns = key.map((_, at) => ({ sql: `_key.k${at}` }));
  const step = exact ?? `greatest(${size}, total / ${UNINDEXED_RANGES} + 1)`;
  const text = `select ${keyList(columns, '::text')} from (
      select ${key.map(({ sql }, at) => `${sql} as k${at}`).join(', ')},
        row_number() over (order by ${keyList(key)}) as position, count(*) over () as total
      from ${fromTable(tableOf(bound.entry))}${where(key.map(({ sql }) => `${sql} is not null`))}
    ) _key where position % ${step} = 0 order by position`;
  return [...new Set(await readKeys(source, text))];
}

async function readKeys(source: Database, text: string): Promise<Key[]> {
  return (await queryArrays(source, text, { timeoutMs: SCAN_TIMEOUT_MS })).map(toKey);
}
