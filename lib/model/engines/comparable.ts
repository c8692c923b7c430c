import { escapeRegExp } from 'es-toolkit';
import { parseExact, printExact, type ExactJson } from '../documents/exact-json';
import { canonicalJson } from './canonical-json';
import type { EngineDefinition } from './definition';

/**
 * The dotted paths of the fields that an index makes, changes or leaves out as it stores documents, with `*` for any
 * text. Undefined where it gives documents back as they were sent.
 */
export type AlteredFields = string[] | undefined;

/** Stands for alterations that cannot be told from the index's settings, as a script's cannot. */
export const EVERY_FIELD = '*';

export function onlyIdsCompare(altered: AlteredFields): boolean {
  return altered?.includes(EVERY_FIELD) ?? false;
}

/** Tells whether a path is one of these, or lies below one. */
export function pathMatcher(patterns: string[]): (path: string) => boolean {
  const expressions = patterns.map((pattern) => pattern.split('*').map(escapeRegExp).join('.*'));
  const any = new RegExp(`^(${expressions.join('|')})(\\.|$)`, 's');
  return (path) => patterns.length > 0 && any.test(path);
}

/** The engine's `normalize`, for an index that alters these fields. Every other field still counts. */
export function comparableForm({ normalize }: EngineDefinition, altered: AlteredFields): (document: string) => string {
  if (!altered) return normalize;
  if (onlyIdsCompare(altered)) return () => '{}';
  const isAltered = pathMatcher(altered);
  const leadsThere = (path: string): boolean => altered.some((one) => one.includes('*') || one.startsWith(`${path}.`));

  function rest(value: ExactJson, prefix: string): ExactJson {
    if (Array.isArray(value)) return value.map((item) => rest(item, prefix)).filter((item) => !isHollow(item));
    if (!(value instanceof Map)) return value;
    for (const [key, inner] of value) {
      const path = prefix + key;
      if (isAltered(path)) value.delete(key);
      else if (leadsThere(path)) {
        // An object that held only such fields is empty on one side, and absent on the other.
        const left = rest(inner, `${path}.`);
        if (isHollow(left)) value.delete(key);
        else value.set(key, left);
      }
    }
    return value;
  }
  // An engine that takes a document apart puts its decimals back as doubles.
  return (document) => canonicalJson(normalize(printExact(rest(parseExact(document), ''))), { round: Number });
}

function isHollow(value: ExactJson): boolean {
  return value === null || (value instanceof Map ? value.size === 0 : Array.isArray(value) && value.length === 0);
}
