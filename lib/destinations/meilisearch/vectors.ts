// A staging index starts empty, so its embedders would be paid for every document again. One that has not changed
// takes its vectors along from the index that serves.
import { chunk, isEqual, omit } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { meilisearch } from '@/lib/model/engines/meilisearch/meilisearch';
import { objectAt } from '@/lib/model/engines/merge-json';
import { onIndex, unless } from '../failures';
import { at, listAt, textAt } from '../reading';
import { bodyText, escaped, withMember } from '../request';
import type { Operation, WriteTarget } from '../writer';
import { ENGINE, type MeilisearchApi } from './api';
import { readSettings } from './indexes';

/** Few, since a vector is many times the size of its document. */
const DOCUMENTS_AT_ONCE = 250;

const hasNothingToTake = new WeakSet<WriteTarget>();

/** The bodies of these upserts, in as many requests as they should take. */
export async function* withKnownVectors(
  api: MeilisearchApi,
  target: WriteTarget,
  upserts: Operation[],
  signal: AbortSignal,
): AsyncGenerator<Uint8Array[]> {
  const { plan } = target;
  const embedders = target.staging && !hasNothingToTake.has(target) ? await sharedEmbedders(api, target) : [];
  if (embedders.length === 0) {
    hasNothingToTake.add(target);
    return yield upserts.map(({ body }) => body!);
  }
  for (const some of chunk(upserts, DOCUMENTS_AT_ONCE)) {
    const json = { ids: some.map(({ id }) => id), limit: some.length, retrieveVectors: true };
    const request = api.wire.text('POST', escaped`/indexes/${plan.name}/documents/fetch`, { json, signal });
    // Versions before 1.14 cannot fetch by ids.
    const served = listAt(parseExact((await unless([400, 404], request)) ?? '{}'), 'results');
    const byId = new Map(served.map((document) => [textAt(document, String(plan.mapping.primaryKey)), document]));
    yield some.map(({ id, body }) => withVectorsOf(byId.get(id), body!, embedders));
  }
}

/** The embedders that would give both indexes the same vectors. */
async function sharedEmbedders(api: MeilisearchApi, { name, plan }: WriteTarget): Promise<string[]> {
  const staging = await onIndex(ENGINE, name, readSettings(api, name));
  const names = Object.keys(objectAt(staging, 'embedders'));
  const serving = names.length > 0 && (await unless([404], readSettings(api, plan.name)));
  // A template can ask which fields are searched.
  const essence = (settings: JsonObject, embedder: string): unknown => [
    omit(objectAt(objectAt(settings, 'embedders'), embedder), ['apiKey']),
    settings.searchableAttributes,
  ];
  return names.filter((embedder) => serving && isEqual(essence(staging, embedder), essence(serving, embedder)));
}

function withVectorsOf(served: ExactJson | undefined, body: Uint8Array, embedders: string[]): Uint8Array {
  if (!(served instanceof Map)) return body;
  const vectors = new Map(embedders.map((embedder) => [embedder, at(served, '_vectors', embedder)]));
  // With `regenerate`, Meilisearch takes the vector now, and makes a new one when the document changes.
  for (const [embedder, vector] of vectors)
    if (at(vector, 'regenerate') !== true || listAt(vector, 'embeddings').length === 0) vectors.delete(embedder);
  served.delete('_vectors');
  const isSame =
    vectors.size > 0 && meilisearch.normalize(printExact(served)) === meilisearch.normalize(bodyText(body));
  return isSame ? withMember(body, `"_vectors":${printExact(vectors)}`) : body;
}
