/** A number as it was written, with every digit. */
export class ExactNumber {
  constructor(readonly text: string) {}
}

/** Objects are maps, so that any key is safe: lossless-json would take `__proto__` for the prototype. */
export type ExactJson = null | boolean | string | ExactNumber | ExactJson[] | Map<string, ExactJson>;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Turns each string and number into a string tagged with its kind, which the built-in parser then reads. */
export function parseExact(text: string): ExactJson {
  const tagged = text.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? `"s${token.slice(1)}` : `"n${token}"`));
  return untag(JSON.parse(tagged));
}

function untag(value: unknown): ExactJson {
  if (typeof value === 'string') return value[0] === 's' ? value.slice(1) : new ExactNumber(value.slice(1));
  if (Array.isArray(value)) return value.map(untag);
  if (value === null || typeof value === 'boolean') return value;
  return new Map(Object.entries(value as object).map(([key, item]) => [key.slice(1), untag(item)]));
}

/** On one line, unless `indent` gives the text that indents one level. */
export function printExact(value: ExactJson, indent = '', margin = ''): string {
  if (value instanceof ExactNumber) return value.text;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = margin + indent;
  const items = Array.isArray(value)
    ? value.map((item) => printExact(item, indent, inner))
    : [...value].map(([key, item]) => `${JSON.stringify(key)}:${indent && ' '}${printExact(item, indent, inner)}`);
  const text = indent && items.length > 0 ? `\n${inner}${items.join(`,\n${inner}`)}\n${margin}` : items.join(',');
  return Array.isArray(value) ? `[${text}]` : `{${text}}`;
}
