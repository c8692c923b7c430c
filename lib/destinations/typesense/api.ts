import { Client } from 'typesense';
import type { ResolvedConnection } from '@/lib/model/connection';
import { Hosts } from './hosts';

export interface TypesenseApi {
  hosts: Hosts;
  client: Client;
}

/** The client only builds requests. Which node gets them is for `Hosts` to say. */
const ANY_NODE = 'http://typesense';

export function connect(
  { hosts: list = [], apiKey = '' }: ResolvedConnection<'typesense'>,
  timeoutMs: number,
): TypesenseApi {
  const hosts = new Hosts(list, apiKey, timeoutMs);
  const client = new Client({
    nodes: [{ url: ANY_NODE }],
    apiKey,
    numRetries: 0,
    logLevel: 'silent',
    axiosAdapter: async (config) => {
      const data = await hosts.json({
        method: String(config.method).toUpperCase(),
        path: withQuery(String(config.url).slice(ANY_NODE.length), config.params),
        headers: { 'content-type': 'application/json' },
        body: config.data,
      });
      return { data, status: 200, statusText: 'OK', headers: {}, config };
    },
  });
  return { hosts, client };
}

export function withQuery(path: string, query: Record<string, string | number | boolean> = {}): string {
  const pairs = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}

export function documentsPath(name: string, rest?: string): string {
  return `/collections/${encodeURIComponent(name)}/documents${rest === undefined ? '' : `/${encodeURIComponent(rest)}`}`;
}
