import { attempt } from 'es-toolkit';
import { isSafeNumber, parse } from 'lossless-json';
import { describeValue } from '@/lib/model/definition/describe-filter';
import type { FieldType } from '@/lib/model/definition/field';
import { filterValue, type FilterValue, type Scalar } from '@/lib/model/definition/primitives';

/** How a value is written in a box, and read back. `read` throws words for the user. */
export interface Notation {
  read(text: string): unknown;
  write(value: unknown): string;
}

/** A number that a double would change stays a string, as it does in a pipeline file. */
function readJson(text: string): unknown {
  return parse(text, null, (digits) => (isSafeNumber(digits) ? Number(digits) : digits));
}

export const TEXT: Notation = { read: (text) => text, write: String };

export const NUMBER: Notation = {
  read(text) {
    if (!/^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) || !Number.isFinite(Number(text)))
      throw new Error('Enter a number, in digits only.');
    return Number(text);
  },
  write: String,
};

export const JSON_TEXT: Notation = { read: readJson, write: (value) => JSON.stringify(value, null, 2) };

/** JSON where the text is JSON that `readValue` takes, and else the text itself, so that `new` needs no quotes. */
function loose(readValue: (text: string) => unknown): Notation {
  const read = (text: string): unknown => {
    const [error, value] = attempt(() => readValue(text));
    return error ? text : value;
  };
  return {
    read,
    write: (value) => (typeof value === 'string' && value && read(value) === value ? value : JSON.stringify(value)),
  };
}

/** `12` is a number. */
export const LOOSE = loose(readJson);

/** For a value whose type is not known: `12` is a number, but `1.10` may be a code, and keeps its digits. */
export const EXACT = loose((text) =>
  parse(text, null, (digits) => (String(Number(digits)) === digits ? Number(digits) : digits)),
);

/** For a type that holds text, where `1.10` and `true` are what they say. Lists and `null` are still JSON. */
const WORDS = loose((text) => (/^(\s*["[]|null$)/.test(text) ? parse(text, null, (digits) => digits) : text));

const TEXT_TYPES: (FieldType | undefined)[] = ['text', 'identifier', 'keyword', 'enum', 'uuid', 'binary'];

/** How a constant or a default of a type is written. */
export function notationOf(type?: FieldType): Notation {
  return TEXT_TYPES.includes(type) ? WORDS : type === undefined ? EXACT : LOOSE;
}

/** The steps into a JSON value: `brand.id`, or a JSON list where a key has a dot of its own. */
export const JSON_PATH: Notation = {
  read: (text) => (text.startsWith('[') ? readJson(text) : text.split('.').filter(Boolean)),
  write(value) {
    const steps = [value].flat().map(String);
    return steps.some((step) => /^\[|\./.test(step)) ? JSON.stringify(steps) : steps.join('.');
  },
};

/** Also takes `{ var: locale }` and `{ env: NAME }`, as a file writes them. */
export function referring(notation: Notation): Notation {
  return {
    read(text) {
      const [, from, name] = /^\s*\{\s*(var|env):\s*([^\s{}"]+)\s*\}\s*$/.exec(text) ?? [];
      return from ? { [from]: name } : notation.read(text);
    },
    write: (value) => (isReference(value) ? describeValue(value) : notation.write(value)),
  };
}

export function isReference(value: unknown): value is Exclude<FilterValue, Scalar> {
  return typeof value === 'object' && filterValue.safeParse(value).success;
}
