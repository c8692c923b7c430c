// Casts a value to its field's type and writes it in the destination's encoding, as the compiler has Postgres do.
import { takeWhile } from 'es-toolkit';
import type { FieldType } from '@/lib/model/definition/field';
import type { LeafShape } from '@/lib/model/definition/shape';
import type { Encoding } from '@/lib/model/documents/encoding';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { TEXT_TRANSFORMS } from '../stages/with-stages';
import { membersOf, piecesOf, textIn, type Raw } from './raw-json';

/** A value that cannot be what its field says. */
export class Miscast extends Error {
  constructor(
    readonly json: Raw,
    readonly expected: string,
  ) {
    super();
  }
}

/** Is never given null. */
export type Convert = (json: Raw) => Raw;

export interface Dialect {
  /** The unit of a time that is a number. */
  inMilliseconds: boolean;
  /** OpenSearch writes a pair as [lon, lat]. */
  lonFirst: boolean;
}

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d{1,3})?$/i;
const ISO_MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
const UUID = /^([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})$/;
const INTEGER_BITS: Partial<Record<FieldType, number>> = { short: 16, integer: 32, long: 64 };

function refuse(json: Raw, expected: string): never {
  throw new Miscast(json, expected);
}

function numberIn(json: Raw, expected = 'a number'): Raw {
  if (json === 'true' || json === 'false') return json === 'true' ? '1' : '0';
  const text =
    json[0] === '"'
      ? textIn(json)
          .trim()
          .replace(/^\+?(-?)0*(?=\d)/, '$1')
      : json;
  return NUMBER.test(text) ? text : refuse(json, expected);
}

/** Given text, the formatter rounds exactly. */
function rounder(digits: number): Convert {
  const format = new Intl.NumberFormat('en', {
    useGrouping: false,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: 'negative',
  });
  return (text) =>
    Number.isFinite(Number(text)) ? format.format(text as `${number}`) : refuse(text, 'a finite number');
}

/** Milliseconds. A time with no zone is in UTC. */
export function instantOf(text: string): number {
  const [, day, time = '00:00', zone = 'Z'] = ISO_MOMENT.exec(text) ?? [];
  const offset = zone.length === 1 ? 'Z' : `${zone.slice(0, 3)}:${zone.slice(3).replace(':', '') || '00'}`;
  // The parser would take 30 February for 2 March.
  return day && new Date(day).toJSON()?.startsWith(day) ? Date.parse(`${day}T${time}${offset}`) : NaN;
}

function momentOf(type: 'date' | 'timestamp', format: string, { inMilliseconds }: Dialect): Convert {
  return (json) => {
    const text = textIn(json);
    const instant = NUMBER.test(text) ? Number(text) * (inMilliseconds ? 1 : 1000) : instantOf(text);
    const iso = new Date(instant).toJSON() ?? refuse(json, `an ISO 8601 ${type}`);
    const day = iso.slice(0, iso.indexOf('T'));
    // Left as it is, it keeps digits that a Date does not have.
    if (format === 'iso') return type === 'date' ? `"${day}"` : /^\d{4}-[\d-]+(T\S+)?$/.test(text) ? json : `"${iso}"`;
    const milliseconds = type === 'date' ? Date.parse(day) : instant;
    return `${Math.floor(format === 'unix' ? milliseconds / 1000 : milliseconds)}`;
  };
}

function scalarOf(type: FieldType, leaf: LeafShape, encoding: Encoding, dialect: Dialect): Convert {
  const bits = INTEGER_BITS[type];
  if (bits) {
    const [round, bound] = [rounder(0), 2n ** BigInt(bits - 1)];
    return (json) => {
      if (/^-?\d{1,4}$/.test(json)) return json;
      const whole = /^-?\d+$/.test(json) ? json : round(numberIn(json, 'an integer'));
      return BigInt(whole) >= -bound && BigInt(whole) < bound
        ? whole
        : refuse(json, `within the range of ${bits} bits`);
    };
  }
  if (type === 'float' || type === 'double' || type === 'decimal') {
    const round = leaf.scale === undefined ? undefined : rounder(leaf.scale);
    return (json) => round?.(numberIn(json)) ?? numberIn(json);
  }
  if (type === 'date' || type === 'timestamp') return momentOf(type, leaf.format ?? encoding.timeFormat, dialect);
  if (type === 'boolean') {
    return (json) => {
      const text = textIn(json).trim().toLowerCase();
      if (/^(t|true|y|yes|on|f|false|n|no|off)$/.test(text)) return `${/^[ty]|on/.test(text)}`;
      return `${Number(numberIn(json, 'a boolean')) !== 0}`;
    };
  }
  if (type === 'uuid')
    return (json) => `"${(UUID.exec(textIn(json).trim().toLowerCase()) ?? refuse(json, 'a UUID')).slice(1).join('-')}"`;

  // From there on, they are for a stage.
  const transforms = takeWhile(
    ('transforms' in leaf.field && leaf.field.transforms) || [],
    (name) => name !== 'html_to_text',
  );
  return (json) =>
    json[0] === '"' && transforms.length === 0
      ? json
      : JSON.stringify(transforms.reduce((text, name) => TEXT_TRANSFORMS[name](text), textIn(json)));
}

function withoutNulls(value: ExactJson): ExactJson {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!(value instanceof Map)) return value;
  return new Map([...value].flatMap(([key, item]) => (item === null ? [] : [[key, withoutNulls(item)] as const])));
}

export function converterOf(leaf: LeafShape & { type: FieldType }, encoding: Encoding, dialect: Dialect): Convert {
  const { type, dimensions } = leaf;
  const keeps = (json: Raw): boolean => json !== 'null' || encoding.nulls === 'write';
  if (type === 'json')
    return (json) =>
      encoding.nulls === 'omit' && json.includes('null') ? printExact(withoutNulls(parseExact(json))) : json;
  if (type === 'vector') {
    return (json) => {
      const numbers = json[0] === '[' ? piecesOf(json) : [];
      const fits = numbers.length === dimensions && numbers.every((number) => NUMBER.test(number));
      return fits ? json : refuse(json, `a vector of ${dimensions} numbers`);
    };
  }

  const scalar = scalarOf(type === 'map' ? (leaf.values ?? 'keyword') : type, leaf, encoding, dialect);
  // An index does not tell one value from a list of them, so a list stays one whatever its field says.
  const each: Convert = (json) =>
    json === 'null' ? json : json[0] === '[' ? `[${piecesOf(json).filter(keeps).map(each).join(',')}]` : scalar(json);
  if (type !== 'map') return leaf.array ? (json) => each(json[0] === '[' ? json : `[${json}]`) : each;
  return (json) => {
    const members = [...membersOf(json[0] === '{' ? json : refuse(json, 'an object'))].filter(([, value]) =>
      keeps(value),
    );
    return `{${members.map(([key, value]) => `${JSON.stringify(key)}:${each(value)}`).join(',')}}`;
  };
}

/** Latitude and longitude, from any of the ways in which the engines write a point but a geohash. */
export function coordinatesOf(json: Raw, { lonFirst }: Dialect): (Raw | undefined)[] {
  if (json[0] === '[') return lonFirst ? piecesOf(json).slice(0, 2).reverse() : piecesOf(json);
  if (json[0] === '{') {
    const members = membersOf(json);
    const pair = members.get('coordinates');
    return pair ? piecesOf(pair).slice(0, 2).reverse() : [members.get('lat'), members.get('lon') ?? members.get('lng')];
  }
  const [, shape, one, other] =
    /^\s*(point\s*\(\s*)?([-+.\d]+)[,\s]+([-+.\d]+)\s*\)?\s*$/i.exec(textIn(json)) ?? refuse(json, 'a point');
  return (shape ? [other, one] : [one, other]).map((text) => `"${text}"`);
}

export function pointOf([lat, lon]: (Raw | undefined)[], form: Encoding['point'] | 'lng'): Raw | undefined {
  if (!lat || !lon || lat === 'null' || lon === 'null') return undefined;
  const within = (json: Raw, name: string, limit: number): Raw =>
    Math.abs(Number(numberIn(json, `a ${name}`))) <= limit
      ? numberIn(json)
      : refuse(json, `a ${name} from -${limit} to ${limit}`);
  const [y, x] = [within(lat, 'latitude', 90), within(lon, 'longitude', 180)];
  return form === 'array' ? `[${y},${x}]` : `{"lat":${y},"${form === 'lng' ? 'lng' : 'lon'}":${x}}`;
}
