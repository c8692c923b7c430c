import { ExactNumber, parseExact, printExact, type ExactJson } from '../documents/exact-json';

interface Losses {
  /** What the engine makes of a number that is no 64-bit integer. */
  round?: (text: string) => number;
  dropsNullKeys?: boolean;
}

/** One text for all the ways to write a document: keys sorted, and `1.50`, `1.5` and `15e-1` alike. */
export function canonicalJson(document: string, losses: Losses = {}): string {
  if (LONG_NUMBER.test(document)) return printExact(canonical(parseExact(document), losses));
  // Text that needed no escape before needs none now, and looking for one is most of the work.
  const quote = document.includes('\\') ? JSON.stringify : (text: string): string => `"${text}"`;
  return printShort(JSON.parse(document), quote, losses.dropsNullKeys);
}

/** Every engine keeps a number of up to 15 digits, and so does the built-in parser, which is several times faster. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE])/;

/** Gives the same text as the exact way, for a document with no long number. */
function printShort(value: unknown, quote: (text: string) => string, dropsNullKeys = false): string {
  if (typeof value === 'number') return Math.abs(value) < 1e-6 ? plainNumber(String(value)) : String(value);
  if (typeof value === 'string') return quote(value);
  if (typeof value !== 'object' || value === null) return String(value);
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += (text && ',') + printShort(item, quote, dropsNullKeys);
    return `[${text}]`;
  }
  for (const key of Object.keys(value).sort()) {
    const item = (value as Record<string, unknown>)[key];
    if (item !== null || !dropsNullKeys)
      text += `${text && ','}${quote(key)}:${printShort(item, quote, dropsNullKeys)}`;
  }
  return `{${text}}`;
}

function canonical(value: ExactJson, losses: Losses): ExactJson {
  if (value instanceof ExactNumber) {
    const { text } = value;
    return new ExactNumber(plainNumber(losses.round && !is64BitInteger(text) ? String(losses.round(text)) : text));
  }
  if (Array.isArray(value)) return value.map((item) => canonical(item, losses));
  if (!(value instanceof Map)) return value;
  const kept = [...value].filter(([, item]) => item !== null || !losses.dropsNullKeys);
  return new Map(kept.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, item]) => [key, canonical(item, losses)]));
}

function is64BitInteger(text: string): boolean {
  if (!/^-?\d{1,20}$/.test(text)) return false;
  return text.length < 19 || (BigInt(text) >= -(2n ** 63n) && BigInt(text) < 2n ** 64n);
}

/** The same value without needless zeros, and without an exponent unless it is very large or small. */
export function plainNumber(text: string): string {
  const [, sign, whole, fraction = '', power = '0'] = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  if (whole === undefined) return JSON.stringify(text);
  const significant = (whole + fraction).replace(/^0+/, '');
  const digits = significant.slice(0, [...significant].findLastIndex((digit) => digit !== '0') + 1);
  if (digits === '') return '0';
  const point = significant.length - fraction.length + Number(power);
  if (Math.abs(point) > 40) return `${sign}0.${digits}e${point}`;
  if (point <= 0) return `${sign}0.${'0'.repeat(-point)}${digits}`;
  if (point >= digits.length) return sign + digits.padEnd(point, '0');
  return `${sign}${digits.slice(0, point)}.${digits.slice(point)}`;
}
