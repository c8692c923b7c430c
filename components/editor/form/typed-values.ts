import { attempt } from 'es-toolkit';
import { isSafeNumber, parse } from 'lossless-json';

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
    if (!Number.isFinite(Number(text))) throw new Error('Enter a number, in digits only.');
    return Number(text);
  },
  write: String,
};

export const JSON_TEXT: Notation = { read: readJson, write: (value) => JSON.stringify(value, null, 2) };

/** JSON where the text is JSON, and else the text itself, so that `12` is a number and `new` needs no quotes. */
export const LOOSE: Notation = {
  read(text) {
    const [error, value] = attempt(() => readJson(text));
    return error ? text : value;
  },
  write: (value) => (typeof value === 'string' && value && LOOSE.read(value) === value ? value : JSON.stringify(value)),
};
