import { entryName } from '@/lib/model/definition/pipeline';
import { tableOf } from '@/lib/model/definition/relation';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import { keyFields } from '@/lib/model/engines/key-rule';
import { IndexloomError } from '@/lib/model/errors';
import { suggestType } from '@/lib/model/suggestions/suggest-type';
import { rootTable, type BoundEntry } from '../catalog/bound-entry';
import { compileQuery } from '../compile/compile-query';
import { MARKER } from '../compile/fault';
import { rootConditions } from '../compile/filter-sql';
import { isUnique } from '../compile/join';
import { findColumn } from '../compile/operand';
import { keyList, keyOperands } from '../compile/selection';
import { where } from '../compile/step-sql';
import { queryArrays, type Database } from '../connection/database';
import { fromTable } from '../quote';
import { compiledQuery } from './build-documents';
import { badKeyError } from './decode-row';

const SCAN_TIMEOUT_MS = 30 * 60_000;

/**
 * Throws, naming the value, where two documents would share a key or an id, or one would have no key. It reads the
 * whole table unless a constraint is proof enough.
 */
export async function assertKeyIsUnique(
  source: Database,
  bound: BoundEntry,
  encoding?: Encoding,
  timeoutMs = SCAN_TIMEOUT_MS,
): Promise<void> {
  compiledQuery(bound, PLAIN_ENCODING);
  const firstRow = async (text: string): Promise<(string | null)[] | undefined> =>
    (await queryArrays<string | null>(source, text, { timeoutMs }))[0];

  if (!keyIsProven(bound)) {
    const key = keyOperands(bound);
    const parts = await firstRow(`select ${keyList(key, '::text')} from ${fromTable(tableOf(bound.entry))}
      ${where(rootConditions(bound))} group by ${keyList(key)}
      having count(*) > 1 or num_nulls(${keyList(key)}) > 0 limit 1`);
    if (parts) throw badKeyError(bound, parts);
  }

  if (encoding?.id.from !== 'field') return;
  const { field } = encoding.id;
  if (holdsKey(bound, field)) return;
  const fields = bound.entry.fields.filter(({ name }) => name === field || name === bound.entry.softDelete?.field);
  const sql = compileQuery({ ...bound, entry: { ...bound.entry, key: [], fields } }, encoding).sql({});
  const repeated = await firstRow(
    `select id from (${sql}) _built (id) where ascii(id) <> ${MARKER} group by id having count(*) > 1 limit 1`,
  );
  if (!repeated) return;
  const message = `"${field}" is the id of "${entryName(bound.entry)}" in the engine, but several rows have ${repeated[0]}.`;
  throw new IndexloomError('id_not_unique', message, {
    remedy: 'Set "primaryKey" to a field whose values are unique.',
  });
}

/** Whether constraints rule out null and repeated keys. */
export function keyIsProven(bound: BoundEntry): boolean {
  const table = rootTable(bound);
  const { key } = bound.entry;
  return key.length === 0 || (isUnique(table, key) && key.every((name) => !findColumn(table, name).nullable));
}

/** A field that holds the key under a type that loses nothing is as unique as the key. */
function holdsKey(bound: BoundEntry, name: string): boolean {
  const field = keyFields(bound.entry).find((candidate) => candidate.name === name);
  if (!field) return false;
  const { type } = suggestType(keyOperands(bound)[0]!);
  const whole = /^(short|integer|long)$/;
  return (
    field.type === type ||
    /^(text|keyword|identifier)$/.test(field.type) ||
    (whole.test(type) && whole.test(field.type))
  );
}
