import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { isJsonObject, mergeJson } from '../merge-json';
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
