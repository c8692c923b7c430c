/**
 * Options are free JSON that an engine is sent, and some hold keys to other services. A stored definition, a plan and
 * all that is shown hold only references to those; the writer reads them as it sends.
 */
import { isEqualWith, mapValues, words } from 'es-toolkit';
import type { Field } from '../definition/field';
import { LIMITS } from '../definition/limits';
import type { IndexEntry } from '../definition/pipeline';
import type { Json, JsonObject } from '../definition/primitives';
import type { Path } from '../errors';
import { isJsonObject } from './merge-json';

/** A variable, or the id of a secret that was written out and is now encrypted in the app's database. */
export type Reference = { env: string } | { sealed: string };

export interface FoundSecret {
  path: Path;
  /** Text where the secret itself is written. */
  value: Reference | string;
}

type Replace = (found: FoundSecret) => Json;

export const HIDDEN = '[hidden]';

const SECRET_KEY =
  /(^|_)((api|access|private|secret|auth|subscription)_?key(_id)?|token|secret|password|passphrase|authorization|credentials?)$/;
const PLAIN_HEADER = /^(content_type|accept|user_agent)$/;
const SECRET_IN_URL = /^\w+:\/\/([^/:]*:[^@]*@|.*[?&]([\w-]{0,40}(key|token|secret|password|signature)|sig|code)=)/is;
/** Below these, a key such as `filler_token` is about people's own words. */
const WORD_LISTS = ['analysis', 'synonyms'];
/** Below these, `headers` is the name of a field. */
const FIELD_LISTS = ['properties', 'dynamic_templates'];
/** Free notes, in which `{ env: production }` means just that. */
const NOTES = ['metadata', '_meta', 'meta'];

/** OpenSearch takes `a.b` for `a: { b }`. */
function keysOf(path: Path): string[] {
  return path.flatMap((key) => (typeof key === 'string' ? key.slice(-LIMITS.nameLength).split('.') : []));
}

function isSecretPlace(path: Path): boolean {
  if (typeof path.at(-1) !== 'string') return false;
  const [key = '', parent = ''] = keysOf(path.slice(-2)).reverse();
  const name = words(key).join('_').toLowerCase();
  const isBelow = (outer: string[]): boolean => keysOf(path).some((step) => outer.includes(step));
  const isHeader = /^(headers|credentials?)$/.test(parent) && !PLAIN_HEADER.test(name) && !isBelow(FIELD_LISTS);
  return (SECRET_KEY.test(name) || isHeader) && !isBelow(WORD_LISTS);
}

export function isReference(value: unknown): value is Reference {
  if (!isJsonObject(value as Json)) return false;
  const [only, ...others] = Object.entries(value as JsonObject);
  return others.length === 0 && ['env', 'sealed'].includes(only?.[0] ?? '') && typeof only?.[1] === 'string';
}

function isSecret(value: Json, path: Path): value is FoundSecret['value'] {
  if (typeof value === 'string') return value.trim() !== '' && (isSecretPlace(path) || SECRET_IN_URL.test(value));
  if (!isReference(value)) return false;
  const isNote = keysOf(path).some((key) => NOTES.includes(key)) && !isSecretPlace(path);
  return !isNote || ('sealed' in value && /^[0-9a-f-]{36}$/.test(value.sealed));
}

/** A copy with each reference and each written secret replaced. `path` leads to `value` from the root of a mapping. */
export function mapSecrets<Value extends Json>(value: Value, replace: Replace, path: Path = []): Value {
  const json: Json = value;
  if (isSecret(json, path)) return replace({ path, value: json }) as Value;
  if (Array.isArray(json)) return json.map((item, at) => mapSecrets(item, replace, [...path, at])) as Value;
  if (!isJsonObject(json)) return value;
  const entries = Object.entries(json).map(([key, item]) => [key, mapSecrets(item, replace, [...path, key])]);
  return Object.fromEntries(entries) as Value;
}

export function secretsIn(value: Json): FoundSecret[] {
  const found: FoundSecret[] = [];
  mapSecrets(value, (secret) => (found.push(secret), null));
  return found;
}

/** For showing. References stay, since they give nothing away. */
export function hideSecrets<Value extends Json>(value: Value, path?: Path): Value {
  return mapSecrets(value, (found) => (typeof found.value === 'string' ? HIDDEN : found.value), path);
}

/** What stands for a secret is taken to equal whatever the other side has in its place. */
export function sameBesidesSecrets(one: Json | undefined, other: Json | undefined): boolean {
  const standsIn = (value: unknown): boolean => value === HIDDEN || isReference(value);
  return isEqualWith(one, other, (a: unknown, b: unknown) =>
    a !== undefined && b !== undefined && (standsIn(a) || standsIn(b)) ? true : undefined,
  );
}

/** A copy with the options of the entry, and of each of its fields, replaced engine by engine. Paths start at the entry. */
export function mapOptions(entry: IndexEntry, replace: (options: JsonObject, path: Path) => JsonObject): IndexEntry {
  function mapped<Node extends IndexEntry | Field>(node: Node, path: Path): Node {
    const children = 'fields' in node ? node.fields : undefined;
    const options = node.options as Record<string, JsonObject | undefined> | undefined;
    return {
      ...node,
      ...(options && { options: mapValues(options, (own, type) => own && replace(own, [...path, 'options', type])) }),
      ...(children && { fields: children.map((field, at) => mapped(field, [...path, 'fields', at])) }),
    };
  }
  return mapped(entry, []);
}

export function optionsOf(entry: IndexEntry): { options: JsonObject; path: Path }[] {
  const found: { options: JsonObject; path: Path }[] = [];
  mapOptions(entry, (options, path) => (found.push({ options, path }), options));
  return found;
}

/** Every secret and reference in an entry's options. Paths start at the entry. */
export function secretsOfEntry(entry: IndexEntry): FoundSecret[] {
  return optionsOf(entry).flatMap(({ options, path }) =>
    secretsIn(options).map((found) => ({ ...found, path: [...path, ...found.path] })),
  );
}
