// Typesense asks an embedding field's model for every document that it is sent, unless the document brings the vector.
// So one whose text has not changed takes its vector along from the collection that serves.
import { chunk, isEqual, omitBy } from 'es-toolkit';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { isJsonObject, objectAt } from '@/lib/model/engines/merge-json';
import { fieldsByName, isStarred, modelOf } from '@/lib/model/engines/typesense/diff';
import { bodyText, withMember } from '../request';
import type { WriteTarget } from '../writer';
import { inspect, requireCollection } from './collections';
import { get } from './documents';
import type { Hosts } from './hosts';

/** Few, since a vector is many times the size of its document. */
const DOCUMENTS_AT_ONCE = 250;

const hasNothingToTake = new WeakSet<WriteTarget>();

type Embedding = { name: string; from: string[] };

/** For `exclude_fields`. */
export function embeddingNames(schema: JsonObject): string | undefined {
  return [...fieldsByName(schema)].flatMap(([name, { embed }]) => (embed ? name : [])).join(',') || undefined;
}

/** The bodies of these documents, in as many requests as they should take. */
export async function* withKnownEmbeddings(
  hosts: Hosts,
  target: WriteTarget,
  documents: { id: string; body: Uint8Array }[],
): AsyncGenerator<Uint8Array[]> {
  const [donor, embeddings = []] = hasNothingToTake.has(target) ? [] : await sharedEmbeddings(hosts, target);
  if (!donor || embeddings.length === 0) {
    hasNothingToTake.add(target);
    return yield documents.map(({ body }) => body);
  }
  for (const some of chunk(documents, DOCUMENTS_AT_ONCE)) {
    const served = new Map(
      (
        await get(
          hosts,
          donor,
          some.map(({ id }) => id),
        )
      ).map(({ id, body }) => [id, body]),
    );
    yield some.map(({ id, body }) => withEmbeddingsOf(served.get(id), body, embeddings));
  }
}

/** The collection that serves, and the fields that the same model makes from the same stored text there. */
async function sharedEmbeddings(hosts: Hosts, { name, plan, staging }: WriteTarget): Promise<[string?, Embedding[]?]> {
  const own = await requireCollection(hosts, name);
  const serving = embeddingNames(own.mapping) && (staging ? await inspect(hosts, plan.name) : own);
  if (!serving) return [];
  const theirs = fieldsByName(serving.mapping);
  const essence = (field: JsonObject = {}): unknown => [
    objectAt(field, 'embed').from,
    omitBy(modelOf(field), isStarred),
    field.num_dim,
  ];
  const embeddings = [...fieldsByName(own.mapping)]
    .filter(([key, field]) => field.embed && isEqual(essence(field), essence(theirs.get(key))))
    .map(([key, field]) => ({ name: key, from: sourcesOf(field) }))
    .filter(({ from }) => from.every((source) => theirs.get(source)?.store !== false));
  return [serving.physicalName, embeddings];
}

export function sourcesOf(field: JsonObject): string[] {
  return [objectAt(field, 'embed').from ?? []].flat().map(String);
}

function withEmbeddingsOf(served: string | undefined, body: Uint8Array, embeddings: Embedding[]): Uint8Array {
  if (served === undefined) return body;
  const [before, now] = [served, bodyText(body)].map((text) => JSON.parse(text) as JsonObject) as [
    JsonObject,
    JsonObject,
  ];
  const members = embeddings
    .filter(({ name }) => Array.isArray(before[name]) && !(name in now))
    .filter(({ from }) => from.every((source) => isEqual(valuesAt(before, source), valuesAt(now, source))))
    .map(({ name }) => `${JSON.stringify(name)}:${JSON.stringify(before[name])}`);
  return members.length > 0 ? withMember(body, members.join(',')) : body;
}

/** A dot in the path may be a step down, or a part of a name. */
function valuesAt(value: Json, path: string): Json[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === path ? [inner] : path.startsWith(`${key}.`) ? valuesAt(inner, path.slice(key.length + 1)) : [],
  );
}
