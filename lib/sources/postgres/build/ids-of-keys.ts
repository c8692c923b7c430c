import { keyParts, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { keyFields } from '@/lib/model/engines/key-rule';
import { fieldId, keyIds, legalIds } from '@/lib/sources/document-id';
import type { BoundEntry } from '../catalog/bound-entry';
import type { Operand } from '../compile/operand';
import { keyLiteral, keyOperands } from '../compile/selection';
import { valueJson } from '../compile/values/value-json';
import { queryArrays, type Database } from '../connection/database';
import { isDataError } from '../connection/source-error';

/** Text that is already as Postgres would print it, by base type. */
const SPELLINGS = new Map([
  ...['int2', 'int4', 'int8'].map((base) => [base, /^(0|-?[1-9]\d*)$/] as const),
  ...['text', 'varchar', 'citext'].map((base) => [base, /^/] as const),
  ['uuid', /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/],
]);

/**
 * The id that a document with each key has or had, from the key's text alone, so that it works for deleted rows.
 * A key is left out where it can have no id: its text is not valid for its type, or ids come from some other field.
 */
export async function idsOfKeys(
  source: Database,
  bound: BoundEntry,
  encoding: Encoding,
  keys: Key[],
): Promise<Map<Key, string>> {
  const rule = encoding.id;
  const key = keyOperands(bound);
  const wanted = keys.filter((value) => fitsKey(key, value));
  if (rule.from === 'none') return new Map();
  if (rule.from === 'key') {
    const idOf = keyIds(rule, bound.entry.keyDelimiter);
    const texts = await convert(source, key, wanted, (columns) => columns.map(({ sql }) => `${sql}::text`), true);
    return new Map([...texts].map(([value, parts]) => [value, idOf(parts)]));
  }

  const field = keyFields(bound.entry).find(({ name }) => name === rule.field);
  if (!field) return new Map();
  const target = { ...field, encoding, caseCollation: bound.caseCollation, fault: () => 'null' };
  const asPrinted = /^int/.test(key[0]!.type.base) && /^(long|integer|short|keyword)$/.test(field.type);
  const jsons = await convert(source, key, wanted, ([column]) => [valueJson(column!, target)], asPrinted);
  const isLegal = legalIds(rule);
  return new Map([...jsons].map(([value, [json]]) => [value, fieldId(json!)] as const).filter(([, id]) => isLegal(id)));
}

/** Whether text could be a key of this entry at all. */
export function fitsKey(key: Operand[], value: Key): boolean {
  const parts = key.length > 0 ? keyParts(value) : undefined;
  return parts?.length === key.length && parts.every((part) => !part.includes('\0'));
}

/** Asks Postgres for some expressions over each key, unless `asPrinted` says that a well-spelled key is its own answer. */
async function convert(
  source: Database,
  key: Operand[],
  keys: Key[],
  expressions: (columns: Operand[]) => string[],
  asPrinted: boolean,
): Promise<Map<Key, string[]>> {
  const answers = new Map<Key, string[]>();
  const isSpelled = (part: string, at: number): boolean =>
    !key[at]!.type.array && (SPELLINGS.get(key[at]!.type.base)?.test(part) ?? false);
  for (const value of asPrinted ? keys : []) if (keyParts(value).every(isSpelled)) answers.set(value, keyParts(value));

  const list = expressions(key.map((column, at) => ({ ...column, sql: `_key.column${at + 1}` }))).join(', ');
  async function ask(some: Key[]): Promise<void> {
    if (some.length === 0) return;
    const text = `select ${list} from (values ${some.map((value) => keyLiteral(key, value)).join(', ')}) _key`;
    try {
      const rows = await queryArrays(source, text);
      rows.forEach((row, at) => answers.set(some[at]!, row));
    } catch (error) {
      if (!isDataError(error)) throw error;
      if (some.length === 1) return;
      await ask(some.slice(0, some.length >> 1));
      await ask(some.slice(some.length >> 1));
    }
  }
  await ask(keys.filter((value) => !answers.has(value)));
  return answers;
}
