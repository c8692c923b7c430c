import { isEqual, union } from 'es-toolkit';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { isJsonObject, mergeJson, objectAt } from '../merge-json';
import { isReference } from '../option-secrets';

/** Settings by dotted name, without the optional `index.`: OpenSearch takes several spellings of each. */
export function flatSettings(settings: JsonObject, prefix = ''): Map<string, Json> {
  return new Map(
    Object.entries(settings).flatMap(([key, value]): [string, Json][] =>
      isJsonObject(value) && !isReference(value)
        ? [...flatSettings(value, `${prefix}${key}.`)]
        : [[(prefix + key).replace(/^index\./, ''), value]],
    ),
  );
}

/** Later settings win, however each is spelt. Analysis comes out nested, which is how people read it. */
export function mergeSettings(...layers: (JsonObject | undefined)[]): JsonObject {
  const flat = new Map(layers.flatMap((layer) => [...flatSettings(layer ?? {})]));
  return mergeJson(
    ...[...flat].map(([name, value]) => {
      const [first = name, ...rest] = name.startsWith('analysis.') ? name.split('.') : [name];
      return { [first]: rest.reduceRight<Json>((inner, key) => ({ [key]: inner }), value) };
    }),
  );
}

/** What to send to go from one mapping's settings to another's. Null stands for the default. */
export function changedSettings(from: JsonObject, to: JsonObject): JsonObject {
  const [before, after] = [flatSettings(objectAt(from, 'settings')), flatSettings(objectAt(to, 'settings'))];
  const names = union([...before.keys()], [...after.keys()]).filter(
    (name) => !isEqual(before.get(name), after.get(name)),
  );
  return Object.fromEntries(names.map((name) => [name, after.get(name) ?? null]));
}
