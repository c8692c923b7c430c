import { familyOf, type Operand } from '../operand';

/** A value as plain text, by the same rules as its own type's: ISO times, base64, no NaN, JSON scalars unquoted. */
export function plainText(value: Operand): string {
  const { sql, type } = value;
  switch (familyOf(type)) {
    case 'json':
      return `(${sql} #>> '{}')`;
    case 'bytes':
      return `translate(encode(${sql}, 'base64'), chr(10), '')`;
    case 'money':
      return `${sql}::numeric::text`;
    case 'numeric':
    case 'float':
      return `(case when ${isFinite(sql)} then ${sql}::text end)`;
    case 'date':
      return isoText(sql);
    case 'timestamp':
      return isoText(`${sql}::timestamptz`);
    default:
      // Casting an address to text adds a netmask that it was not stored with.
      return type.base === 'inet' ? `abbrev(${sql})` : `${sql}::text`;
  }
}

/** NaN sorts above infinity. */
export function isFinite(number: string): string {
  return `abs(${number}) < 'Infinity'`;
}

/** Postgres writes 44 BC as "0044-03-15 BC", and ISO 8601 as "-0043-03-15". */
export function isoJson(moment: string): string {
  const year = `to_char(extract(year from ${moment}) + (${moment} < '0001-01-01')::int, 'FMS9990000')`;
  const expanded = `concat('"', replace(${year}, '+0000', '0000'), substring(to_json(${moment})::text from '-[^ "]*'), '"')`;
  const usual = `${moment} >= '0001-01-01' and ${moment} < '10000-01-01'`;
  return `case when ${usual} then to_json(${moment})::text when isfinite(${moment}) then ${expanded} end`;
}

function isoText(moment: string): string {
  return `btrim(${isoJson(moment)}, '"')`;
}
