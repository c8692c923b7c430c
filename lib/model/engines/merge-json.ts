import type { Json, JsonObject } from '../definition/primitives';

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object under a key of its own, or an empty one. */
export function objectAt(object: JsonObject, key: string): JsonObject {
  const value = Object.hasOwn(object, key) ? object[key] : undefined;
  return isJsonObject(value) ? value : {};
}

/** Later objects win. Unlike the usual deep merges, it replaces arrays whole and keeps a key named `__proto__`. */
export function mergeJson(...objects: (JsonObject | undefined)[]): JsonObject {
  const merged = new Map<string, Json>();
  for (const [key, value] of objects.flatMap((object) => Object.entries(object ?? {}))) {
    const earlier = merged.get(key);
    merged.set(key, isJsonObject(earlier) && isJsonObject(value) ? mergeJson(earlier, value) : value);
  }
  return Object.fromEntries(merged);
}

/** Leaves out the keys that have no value. */
export function defined(object: Record<string, Json | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(object).filter((entry): entry is [string, Json] => entry[1] !== undefined));
}
