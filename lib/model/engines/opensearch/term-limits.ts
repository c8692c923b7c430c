// Lucene refuses a whole document for one term that is too long. The writer adds these limits to what it creates, and
// `diff` looks past them, so an index without them is neither drift nor a reason to rebuild.
import { mapValues, omit, without } from 'es-toolkit';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { isJsonObject, mergeJson, objectAt } from '../merge-json';
import { IDENTIFIER_ANALYZER } from './analysis';

/** A longer value is in no filter, facet or order. Lucene's terms have 32,766 bytes, and a character takes up to three. */
export const LONGEST_TERM = 10_922;

const SHORTEN = 'indexloom_shorten';

export function withTermLimits(mapping: JsonObject): JsonObject {
  const settings = objectAt(mapping, 'settings');
  const { filter } = objectAt(objectAt(objectAt(settings, 'analysis'), 'analyzer'), IDENTIFIER_ANALYZER);
  const analysis = Array.isArray(filter) && {
    filter: { [SHORTEN]: { type: 'truncate', length: LONGEST_TERM } },
    analyzer: { [IDENTIFIER_ANALYZER]: { filter: [...without(filter, SHORTEN), SHORTEN] } },
  };
  return {
    ...mapping,
    settings: analysis ? mergeJson(settings, { analysis }) : settings,
    mappings: limitKeywords(objectAt(mapping, 'mappings')),
  };
}

export function limitKeywords(node: JsonObject): JsonObject {
  const inner = (value: Json): Json =>
    Array.isArray(value) ? value.map(inner) : isJsonObject(value) ? limitKeywords(value) : value;
  const entries = Object.entries(node).map(([key, value]) => [key, key === '_meta' ? value : inner(value)]);
  return { ...(node.type === 'keyword' && { ignore_above: LONGEST_TERM }), ...Object.fromEntries(entries) };
}

/** A field as `flatProperties` gives it, without a limit that the mapping did not ask for. */
export function fieldWithoutLimit(found: JsonObject, wanted: JsonObject = {}): JsonObject {
  const isAdded = found.ignore_above === String(LONGEST_TERM) && wanted.ignore_above === undefined;
  const own = isAdded ? omit(found, ['ignore_above']) : found;
  if (!isJsonObject(found.fields)) return own;
  const [subfields, wantedSubfields] = [found.fields, objectAt(wanted, 'fields')];
  const fields = mapValues(subfields, (_, name) =>
    fieldWithoutLimit(objectAt(subfields, `${name}`), objectAt(wantedSubfields, `${name}`)),
  );
  return { ...own, fields };
}

export function settingWithoutLimit(value: Json): Json {
  return Array.isArray(value) ? without(value, SHORTEN) : value;
}
