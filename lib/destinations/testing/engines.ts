import { testServers, waitFor } from '@/lib/local/testing';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { startElasticsearchProxy } from './elasticsearch-proxy';
import { startTypesenseStandIn, type TypesenseVersion } from './typesense/stand-in';

export const STORING_ENGINES = ['opensearch', 'meilisearch', 'typesense'] as const;
/** Elasticsearch shares OpenSearch's writer, so only the suites that test a writer take it apart. */
export const CONTRACT_ENGINES = [...STORING_ENGINES, 'elasticsearch'] as const;
export type StoringEngine = (typeof CONTRACT_ENGINES)[number];

/** An engine to test on, and a way to it that shares no code with the writers. */
export interface TestEngine {
  type: StoringEngine;
  url: string;
  /** False for the Typesense stand-in, which does not search as a server does. */
  real: boolean;
  /** `url` may be that of a proxy. */
  connection(url?: string): ResolvedConnection<StoringEngine>;
  /** Throws unless the status is 2xx. Waits for a Meilisearch task that it starts. */
  call<Reply = unknown>(method: string, path: string, body?: unknown): Promise<Reply>;
  /** What a search of the index finds, up to 250 documents on Typesense. */
  documents(index: string): Promise<Record<string, unknown>[]>;
  /** How many documents a search of the index can reach. */
  count(index: string): Promise<number>;
  /** The physical indexes whose names start so. */
  indexes(prefix: string): Promise<string[]>;
  dropAll(prefix: string): Promise<void>;
  /** Of the Typesense stand-in: each text that a model would have been paid for. */
  embedded?: string[];
  stop(): Promise<void>;
}

type Call = TestEngine['call'];
type Documents = Record<string, unknown>[];

function caller(url: string, headers: Record<string, string>): Call {
  const call: Call = async (method, path, body) => {
    const sent = typeof body === 'string' ? body : JSON.stringify(body);
    const response = await fetch(url + path, {
      method,
      body: sent,
      headers: { ...headers, 'content-type': 'application/json' },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    const reply = JSON.parse(text || '{}');
    if (response.status === 202) {
      const finished = () =>
        call<{ finishedAt: string | null }>('GET', `/tasks/${reply.taskUid}`).then((task) => task.finishedAt);
      await waitFor(finished, { what: `task ${reply.taskUid}` });
    }
    return reply;
  };
  return call;
}

export async function testEngine(type: StoringEngine, standIn?: TypesenseVersion): Promise<TestEngine> {
  const engine = await { opensearch, elasticsearch, meilisearch, typesense }[type](standIn);
  const root = { opensearch: '', elasticsearch: '', meilisearch: '/indexes', typesense: '/collections' }[type];
  const indexes = async (prefix: string) =>
    (await engine.allIndexes()).filter((name) => name.startsWith(prefix)).sort();
  return {
    real: true,
    stop: async () => undefined,
    ...engine,
    type,
    indexes,
    async dropAll(prefix) {
      await Promise.all(
        (await indexes(prefix)).map((name) => engine.call('DELETE', `${root}/${encodeURIComponent(name)}`)),
      );
    },
  };
}

function opensearch() {
  const { url } = testServers().opensearch;
  return {
    ...cluster(url, {}),
    connection: (address = url) => ({ name: 'search', type: 'opensearch' as const, url: address }),
  };
}

/** A real server when TEST_ELASTICSEARCH_URL is set. TEST_ELASTICSEARCH_API_KEY is for one that asks for a sign-in. */
async function elasticsearch() {
  const { TEST_ELASTICSEARCH_URL: realUrl, TEST_ELASTICSEARCH_API_KEY: realKey } = process.env;
  const server = realUrl
    ? { url: realUrl, apiKey: realKey }
    : await startElasticsearchProxy(testServers().opensearch.url);
  const { url, apiKey } = server;
  return {
    ...server,
    ...cluster(url, apiKey ? { authorization: `ApiKey ${apiKey}` } : {}),
    connection: (address = url) => ({ name: 'search', type: 'elasticsearch' as const, url: address, apiKey }),
  };
}

function cluster(url: string, headers: Record<string, string>) {
  const call = caller(url, headers);
  const search = (index: string, size: number) =>
    call<{ _shards: { failed: number }; hits: { total: { value: number }; hits: { _source: Documents[0] }[] } }>(
      'POST',
      `/${index}/_search`,
      {
        size,
        track_total_hits: true,
      },
    );
  return {
    url,
    call,
    documents: async (index: string) => (await search(index, 10_000)).hits.hits.map((hit) => hit._source),
    count: async (index: string) => (await search(index, 1)).hits.total.value,
    allIndexes: async () => Object.keys(await call<object>('GET', '/_alias')),
  };
}

function meilisearch() {
  const { url, apiKey } = testServers().meilisearch;
  const call = caller(url, { authorization: `Bearer ${apiKey}` });
  return {
    url,
    call,
    connection: (address = url) => ({ name: 'search', type: 'meilisearch' as const, url: address, apiKey }),
    documents: async (index: string) =>
      (await call<{ hits: Documents }>('POST', `/indexes/${index}/search`, { limit: 1000 })).hits,
    count: async (index: string) => (await call<{ total: number }>('GET', `/indexes/${index}/documents?limit=1`)).total,
    allIndexes: async () =>
      (await call<{ results: { uid: string }[] }>('GET', '/indexes?limit=10000')).results.map(({ uid }) => uid),
  };
}

/** A real server when TEST_TYPESENSE_URL and TEST_TYPESENSE_API_KEY are set, unless a version of the stand-in is asked for. */
async function typesense(standIn?: TypesenseVersion) {
  const { TEST_TYPESENSE_URL: realUrl, TEST_TYPESENSE_API_KEY: realKey } = process.env;
  const server =
    realUrl && realKey && !standIn
      ? { url: realUrl, apiKey: realKey }
      : { ...(await startTypesenseStandIn(standIn)), real: false };
  const call = caller(server.url, { 'x-typesense-api-key': server.apiKey });
  const search = (index: string) =>
    call<{ found: number; hits: { document: Documents[0] }[] }>(
      'GET',
      `/collections/${index}/documents/search?q=*&per_page=250`,
    );
  return {
    ...server,
    call,
    connection: (address = server.url) => ({
      name: 'search',
      type: 'typesense' as const,
      hosts: [address],
      apiKey: server.apiKey,
    }),
    documents: async (index: string) => (await search(index)).hits.map((hit) => hit.document),
    count: async (index: string) => (await search(index)).found,
    allIndexes: async () => (await call<{ name: string }[]>('GET', '/collections')).map(({ name }) => name),
  };
}
