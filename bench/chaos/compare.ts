import { isDeepStrictEqual } from 'node:util';
import { request, type EngineAddress } from '../engine-client';

type Document = { id: number };
/** By the id under which the engine keeps each. */
type Documents = Map<string, Document>;

export interface WrongDocument {
  engine: string;
  id: string;
  expected?: Document;
  found?: Document;
}

const byId = (documents: Document[]): Documents => new Map(documents.map((document) => [`${document.id}`, document]));

const READERS = {
  async opensearch(engine: EngineAddress, index: string): Promise<Documents> {
    type Reply = { hits: { hits: { _id: string; _source: Document }[] } };
    const { hits } = await request<Reply>(engine, 'GET', `/${index}/_search?size=10000`);
    return new Map(hits.hits.map((hit) => [hit._id, hit._source]));
  },
  async meilisearch(engine: EngineAddress, index: string): Promise<Documents> {
    return byId(
      (await request<{ results: Document[] }>(engine, 'GET', `/indexes/${index}/documents?limit=10000`)).results,
    );
  },
};

export type Engines = Record<keyof typeof READERS, EngineAddress>;

/** Every document that is missing, stale or extra in either engine. */
export async function wrongDocuments(rows: Document[], engines: Engines, index: string): Promise<WrongDocument[]> {
  const expected = byId(rows);
  const perEngine = Object.entries(READERS).map(async ([engine, read]) => {
    const found = await read(engines[engine as keyof Engines], index);
    return [...new Set([...expected.keys(), ...found.keys()])]
      .map((id) => ({ engine, id, expected: expected.get(id), found: found.get(id) }))
      .filter((pair) => !isDeepStrictEqual(pair.expected, pair.found));
  });
  return (await Promise.all(perEngine)).flat();
}
