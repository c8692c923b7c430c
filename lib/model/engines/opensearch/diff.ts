import { mapValues, pick } from 'es-toolkit';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { compareParts } from '../compare-parts';
import type { MappingDifference } from '../definition';
import { isJsonObject, objectAt } from '../merge-json';
import { FLAVOURS } from './flavour';
import { flatSettings } from './settings';
import { fieldWithoutLimit, settingWithoutLimit } from './term-limits';

/** For each type, the others that hold all its values. */
const WIDER: Record<string, Json[]> = {
  short: ['integer', 'long'],
  integer: ['long'],
  float: ['double'],
  date: ['date_nanos'],
};

export function diffMappings(derived: JsonObject, existing: JsonObject): MappingDifference[] {
  const wanted = flatProperties(objectAt(derived, 'mappings'));
  const open = [...wanted].filter(([, field]) => field.dynamic === 'true').map(([name]) => `${name}.`);
  const found = [...flatProperties(objectAt(existing, 'mappings'))]
    .filter(([name]) => !open.some((prefix) => name.startsWith(prefix)))
    .map(([name, field]) => [name, asAsked(field, wanted.get(name))] as const);
  const settings = settingsOf(derived);
  const foundSettings = [...settingsOf(existing)]
    .filter(([name]) => settings.has(name))
    .map(([name, value]) => [name, settingWithoutLimit(value)] as const);
  return [...compareParts(wanted, new Map(found), fits), ...compareParts(settings, new Map(foundSettings))];
}

/** Elasticsearch reports a vector's defaults too, and changes them from version to version. */
function asAsked(found: JsonObject, wanted: JsonObject | undefined): JsonObject {
  const isDense = found.type === FLAVOURS.elasticsearch.vector.type && wanted?.type === found.type;
  return isDense ? pick(found, Object.keys(wanted)) : fieldWithoutLimit(found, wanted);
}

/** Each field's own parameters by dotted name, as OpenSearch reports them: a dotted name is a nested one. */
export function flatProperties(parent: JsonObject, prefix = ''): Map<string, JsonObject> {
  const fields = new Map<string, JsonObject>();
  for (const [name, field] of Object.entries(objectAt(parent, 'properties'))) {
    if (!isJsonObject(field)) continue;
    const { properties, ...own } = field;
    for (const { index } of name.matchAll(/\./g)) fields.set(prefix + name.slice(0, index), { type: 'object' });
    fields.set(prefix + name, { type: 'object', ...mapValues(own, asText) });
    for (const inner of flatProperties(field, `${prefix}${name}.`)) fields.set(...inner);
  }
  return fields;
}

function settingsOf(mapping: JsonObject): Map<string, Json> {
  return new Map(
    [...flatSettings(objectAt(mapping, 'settings'))].map(([name, value]) => [`settings.${name}`, asText(value)]),
  );
}

/** OpenSearch gives many numbers and booleans back as strings. */
export function asText(value: Json): Json {
  if (Array.isArray(value)) return value.map(asText);
  return isJsonObject(value) ? mapValues(value, asText) : String(value);
}

function fits(derived: JsonObject | undefined, existing: JsonObject | undefined): boolean {
  if (!derived || !existing) return true;
  const sameType = derived.type === existing.type || WIDER[String(derived.type)]?.includes(existing.type ?? null);
  const readsTimes = derived.format
    ? String(existing.format ?? 'epoch_millis')
        .split('||')
        .includes(String(derived.format))
    : !String(existing.format).startsWith('epoch_') || String(existing.format).includes('||');
  const sameUse =
    derived.dimension === existing.dimension &&
    derived.dims === existing.dims &&
    (derived.enabled !== 'false' || existing.enabled === 'false');
  return Boolean(sameType) && readsTimes && sameUse;
}
