import { words } from 'es-toolkit';
import type { Column, Table } from '../catalog';

/** `UnitPrice` and `unit_price` both give `unit_price`, so that one pattern serves every naming style. */
export function plainName(name: string): string {
  return words(name).join('_').toLowerCase();
}

const SECRET =
  /(^|_)(password|passwd|pwd|passphrase|secret|token|hash|digest|salt|otp|totp|ssn|cvv|encrypted|credentials?|(api|access|private|secret)_?key)(_|$)/;

export function looksSecret(column: Column): boolean {
  return SECRET.test(plainName(column.name)) && !['B', 'D', 'N'].includes(column.type.category);
}

const isTime = (column: Column): boolean => column.type.category === 'D' && !column.type.base.match(/^time(tz)?$/);

function find(table: Table, pattern: RegExp, fits: (column: Column) => boolean): Column | undefined {
  return table.columns.find((column) => !column.type.array && pattern.test(plainName(column.name)) && fits(column));
}

export function softDeleteColumn(table: Table): Column | undefined {
  return find(
    table,
    /^(is_|date_)?(deleted|removed|discarded|archived)(_at|_on|_date)?$/,
    (column) => column.type.category === 'B' || (isTime(column) && column.nullable),
  );
}

export function cursorColumn(table: Table): Column | undefined {
  return find(table, /^(last_|date_)?(updated?|modified|changed)(_at|_on|_date|_time)?$/, isTime);
}

export interface CoordinatePair {
  name: string;
  lat: string;
  lon: string;
}

/** Pairs share what stands around the word: `pickup_lat` goes with `pickup_lng`. */
export function coordinatePairs(table: Table): CoordinatePair[] {
  const numbers = table.columns.filter((column) => column.type.category === 'N' && !column.type.array);
  const stems = (pattern: RegExp): [string, string][] =>
    numbers
      .filter(({ name }) => pattern.test(plainName(name)))
      .map(({ name }) => [plainName(name).replace(pattern, '$1location$3'), name]);
  const longitudes = new Map(stems(/(^|_)(lon|lng|long|longitude)(_|$)/));
  return stems(/(^|_)(lat|latitude)(_|$)/).flatMap(([name, lat]) => {
    const lon = longitudes.get(name);
    return lon === undefined ? [] : [{ name, lat, lon }];
  });
}
