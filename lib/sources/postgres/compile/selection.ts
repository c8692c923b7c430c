import { takeWhile } from 'es-toolkit';
import { keyParts, toKey, type Key } from '@/lib/model/documents/document';
import type { KeyRange, Selection } from '@/lib/sources/feed';
import { rootTable, type BoundEntry } from '../catalog/bound-entry';
import { quoteText } from '../quote';
import { columnOperand, type Operand } from './operand';

export function isRange(selection: Selection): selection is KeyRange {
  return !('keys' in selection || 'limit' in selection);
}

export function keyOperands(bound: BoundEntry): Operand[] {
  const table = rootTable(bound);
  return bound.entry.key.map((name) => columnOperand(table, name));
}

export function keyList(key: Pick<Operand, 'sql'>[], suffix = ''): string {
  return key.map(({ sql }) => `${sql}${suffix}`).join(', ');
}

/** Each part is cast, so any spelling that Postgres accepts finds the row. */
export function keyLiteral(key: Operand[], value: Key): string {
  const parts = keyParts(value);
  return `(${key.map(({ type }, at) => `${quoteText(parts[at]!)}::${type.cast}`).join(', ')})`;
}

/** `columns` may be another table's, which join on the key. */
export function rangeSql(key: Operand[], { after, upTo }: KeyRange, columns = key.map(({ sql }) => sql)): string[] {
  const compare = (operator: string, end: Key | undefined, from: number, to?: number): string[] => {
    if (!end || from === to) return [];
    const value = keyLiteral(key.slice(from, to), toKey(keyParts(end).slice(from, to)));
    return [`(${columns.slice(from, to).join(', ')}) ${operator} ${value}`];
  };
  // An index scan ends only where the first column of a row comparison passes its bound. Without these equalities,
  // each range of a key like (tenant, id) would read on to the end of its tenant.
  const [low, high] = [after, upTo].map((end) => (end ? keyParts(end).slice(0, -1) : []));
  const shared = takeWhile(low!, (part, at) => part === high![at]).length;
  return [...compare('=', after, 0, shared), ...compare('>', after, shared), ...compare('<=', upTo, shared)];
}

export function selectionSql(key: Operand[], selection: Selection): string[] {
  if (!('keys' in selection)) return isRange(selection) ? rangeSql(key, selection) : [];
  const list = selection.keys.map((value) => keyLiteral(key, value)).join(', ');
  // A list of rows would become one OR for each, which the planner is slow to weigh.
  return [`(${keyList(key)}) in (${key.length > 1 ? 'values ' : ''}${list})`];
}
