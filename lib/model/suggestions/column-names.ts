import { words } from 'es-toolkit';
import type { Column, Table } from '../catalog';

/** `UnitPrice` and `unit_price` both give `unit_price`, so that one pattern serves every naming style. */
export function plainName(name: string): string {
  return words(name).join('_').toLowerCase();
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(`(^|_)(${patterns.join('|')})(_|$)`);

/** Secret even as a number. */
const SECRET_NUMBER = anyOf(
  '(t|h)?otp(_code)?$|ssn|cvv|cvc|passcode|social_security_(number|no)$|(credit_)?card_?(number|no)$',
  '^pin$|(card|login|security|user|account)_pin$',
  '(recovery|backup|reset|verification|confirmation|activation|auth|access|security|mfa)_?codes?$',
);
const SECRET_TEXT = anyOf(
  '[a-z]*(password|passwd|passphrase|pwd)[a-z]*|pw|^pass$|(user|db|smtp|admin|login)_pass',
  '[a-z]*(secret|token)s?|credentials?|jwt|t?otp|salt|hash|hashed|digest|encrypted|mnemonic|seed_phrase',
  '(api|access|private|secret|auth|signing|encryption|session|activation|reset|master|license)_?keys?',
  'security_answer|credit_card$',
);
/** Ends a name that says something about a secret, and does not hold it: `token_count`, `hash_algorithm`. */
const ABOUT =
  /_(count|total|length|size|limit|usage|type|kind|name|label|symbol|status|state|scopes?|policy|strength|algorithm|method|version|provider|frequency|expiry|at|on|by|id|tags?)$/;
/** The hash of something that is public itself. */
const CHECKSUM =
  /(^|_)(content|file|image|body|commit|git|tx|transaction|block|geo|blur|info|row|sha|md|sha_\d+|md_5)_(hash|digest)$/;

/** By name and type alone. It errs on the side of secrecy, since naming the column in `fields` overrules it. */
export function looksSecret({ name, type }: Column): boolean {
  const plain = plainName(name);
  if (/[BDETG]/.test(type.category) || type.base === 'vector' || ABOUT.test(plain) || CHECKSUM.test(plain))
    return false;
  return SECRET_NUMBER.test(plain) || (type.category !== 'N' && SECRET_TEXT.test(plain));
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

export function positionColumn(table: Table): Column | undefined {
  return find(
    table,
    /^(position|pos|ordinal|rank|seq|sequence|(sort|display)(_order|_index)?|order(_index)?)$/,
    (column) => column.type.category === 'N',
  );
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
