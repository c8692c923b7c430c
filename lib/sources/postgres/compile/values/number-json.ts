import { familyOf, typed, type Operand } from '../operand';
import { isFinite, plainText } from './plain-text';
import { guarded, matches, mismatch, type Target } from './target';

const INTEGER_BITS = { short: 16, integer: 32, long: 64 };
const SOURCE_BITS: Record<string, number> = { int2: 16, int4: 32, oid: 33, int8: 64 };
const FLOATS = {
  float: { cast: 'float4', largest: '3.4028235e38', smallest: '1e-45' },
  double: { cast: 'float8', largest: '1.7976931348623157e308', smallest: '5e-324' },
};

const NOT_FINITE = 'nan|[+-]?inf(inity)?';
const WHOLE = `[+-]?[0-9]{1,255}|${NOT_FINITE}`;
const DECIMAL = `[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[+-]?[0-9]{1,3})?|${NOT_FINITE}`;

export type NumberType = keyof typeof INTEGER_BITS | keyof typeof FLOATS | 'decimal';

export function numberJson(value: Operand, type: NumberType, target: Target): string {
  const family = familyOf(value.type);
  if (family === 'text' || family === 'json') {
    const text = plainText(value);
    const whole = family === 'text' && type in INTEGER_BITS;
    const converted = numberJson(exactNumber(value), type, target);
    const fault = target.fault(whole ? 'an integer' : 'a number', text);
    return guarded(text, matches(text, whole ? WHOLE : DECIMAL), converted, fault);
  }
  if (family === 'boolean') return `${value.sql}::int::text`;
  if (type === 'decimal') return decimalJson(value, target);
  return type === 'float' || type === 'double' ? floatJson(value, type, target) : integerJson(value, type, target);
}

/** Degrees from `-limit` to `limit`. An engine would refuse others, or wrap them to another place on the globe. */
export function coordinateJson(value: Operand, name: string, limit: number, target: Target): string {
  const family = familyOf(value.type);
  if (family === 'text' || family === 'json') {
    const text = plainText(value);
    const converted = coordinateJson(exactNumber(value), name, limit, target);
    return guarded(text, matches(text, DECIMAL), converted, target.fault(`a ${name}`, text));
  }
  if (family === 'boolean') throw mismatch(value, `a ${name}`);
  const { sql } = family === 'float' ? value : exactNumber(value);
  const fault = target.fault(`a ${name} from -${limit} to ${limit}`, sql);
  return `case when abs(${sql}) > ${limit} and ${isFinite(sql)} then ${fault} else ${numberJson(value, 'double', target)} end`;
}

/** A value as `numeric`. A float goes by way of its text, as the direct cast keeps only 15 digits. */
export function exactNumber(value: Operand): Operand {
  const { sql, type } = value;
  const forms: Partial<Record<ReturnType<typeof familyOf>, string>> = {
    numeric: sql,
    integer: type.base === 'oid' ? `${sql}::bigint::numeric` : `${sql}::numeric`,
    money: `${sql}::numeric`,
    boolean: `${sql}::int::numeric`,
    float: `${sql}::text::numeric`,
    text: `${sql}::text::numeric`,
    json: `(${sql} #>> '{}')::numeric`,
  };
  const form = forms[familyOf(type)];
  if (!form) throw mismatch(value, 'a number');
  return typed(form, 'numeric');
}

function decimalJson(value: Operand, { scale }: Target): string {
  if (scale === undefined && familyOf(value.type) === 'integer') return `${value.sql}::text`;
  const { sql } = exactNumber(value);
  return `case when ${isFinite(sql)} then ${scale === undefined ? sql : `round(${sql}, ${scale})`}::text end`;
}

function integerJson(value: Operand, type: keyof typeof INTEGER_BITS, target: Target): string {
  const bits = INTEGER_BITS[type];
  if (familyOf(value.type) === 'integer' && SOURCE_BITS[value.type.base]! <= bits) return `${value.sql}::text`;
  const { sql } = exactNumber(value);
  const bound = 2n ** BigInt(bits - 1);
  const fault = target.fault(`within the range of ${type === 'integer' ? 'an' : 'a'} ${type}`, sql);
  return `case when round(${sql}) between ${-bound} and ${bound - 1n} then round(${sql})::text when ${isFinite(sql)} then ${fault} end`;
}

function floatJson(value: Operand, type: keyof typeof FLOATS, target: Target): string {
  const { cast, largest, smallest } = FLOATS[type];
  // A real stays as it prints: widened, 0.1 would become 0.10000000149011612.
  if (!value.type.array && [cast, 'float4'].includes(value.type.base)) return plainText(value);
  const { sql } = exactNumber(value);
  const fault = target.fault(`within the range of a ${type}`, sql);
  const cases = [
    `when abs(${sql}) < ${smallest} then '0'`,
    `when abs(${sql}) <= ${largest} then ${sql}::${cast}::text`,
    `when ${isFinite(sql)} then ${fault}`,
  ];
  return `case ${cases.join(' ')} end`;
}
