import { ExactNumber, type ExactJson } from '@/lib/model/documents/exact-json';
import type { Field } from './schema';

export type Document = Map<string, ExactJson>;

export function isInteger(value: ExactJson | undefined): value is ExactNumber {
  return value instanceof ExactNumber && /^-?\d+$/.test(value.text) && BigInt(value.text) < 2n ** 64n;
}

export function hasType(value: ExactJson | undefined, type: string): boolean {
  if (type === 'string') return typeof value === 'string';
  if (type === 'bool') return typeof value === 'boolean';
  if (type === 'float') return value instanceof ExactNumber;
  if (type === 'object') return value instanceof Map;
  if (type === 'geopoint')
    return Array.isArray(value) && value.length === 2 && value.every((part) => hasType(part, 'float'));
  return isInteger(value);
}

export function scalarType({ type }: Field): string {
  return type.replace('[]', '');
}

/** As Typesense keeps it: keys sorted, and any number but a 64-bit integer rounded to a double. */
export function stored(value: ExactJson): ExactJson {
  if (value instanceof ExactNumber) {
    const number = Number(value.text);
    if (isInteger(value)) return value;
    return new ExactNumber(
      Number.isInteger(number) && Math.abs(number) < 1e21 ? number.toExponential() : String(number),
    );
  }
  if (Array.isArray(value)) return value.map(stored);
  if (!(value instanceof Map)) return value;
  return new Map([...value].sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, item]) => [key, stored(item)]));
}

/** An object that a dotted name leads to, and the key that the name ends with. */
export interface Place {
  holder: Document;
  key: string;
  inArray: boolean;
}

export function placesOf(value: ExactJson | undefined, [key = '', ...rest]: string[], inArray = false): Place[] {
  if (Array.isArray(value)) return value.flatMap((item) => placesOf(item, [key, ...rest], true));
  if (!(value instanceof Map)) return [];
  return rest.length === 0 ? [{ holder: value, key, inArray }] : placesOf(value.get(key), rest, inArray);
}

export function pathOf(document: Document, name: string, nested: boolean): string[] {
  return nested && !document.has(name) ? name.split('.') : [name];
}

export function leaves(value: ExactJson | undefined): ExactJson[] {
  if (Array.isArray(value)) return value.flatMap(leaves);
  return value === undefined || value === null ? [] : [value];
}

/** What the index holds for a value: integers wrap around, and floats have single precision. */
export function indexed(text: string, type: string): string | number | bigint {
  if (type === 'float') return Math.fround(Number(text));
  return type.startsWith('int') ? BigInt.asIntN(type === 'int32' ? 32 : 64, BigInt(text)) : text;
}

export function textOf(value: ExactJson): string {
  return value instanceof ExactNumber ? value.text : String(value);
}
