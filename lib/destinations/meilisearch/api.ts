import { Meilisearch, type IndexObject } from 'meilisearch';
import type { ResolvedConnection } from '@/lib/model/connection';
import type { Destination } from '@/lib/model/destination';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import { DEFAULT_TASK_TIMEOUT_MS } from '@/lib/model/engines/meilisearch/meilisearch';
import { unless } from '../failures';
import { Wire } from '../wire';
import { Tasks } from './tasks';

export const ENGINE = 'Meilisearch';

export interface MeilisearchApi {
  wire: Wire;
  client: Meilisearch;
  tasks: Tasks;
  maxRetries: number;
}

export function connect(
  { url = '', apiKey }: ResolvedConnection<'meilisearch'>,
  options: BatchOptions & Partial<Destination>,
): MeilisearchApi {
  const wire = new Wire({
    engine: ENGINE,
    url,
    timeoutMs: options.requestTimeoutMs,
    headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
    secret: apiKey,
    explain: ({ code, message }: { code?: string; message?: string }) => ({ code, message }),
  });
  const client = new Meilisearch({
    host: wire.address,
    httpClient: (target, { method = 'GET', body } = {}) =>
      wire.json({
        method,
        path: String(target).slice(wire.address.length),
        headers: { 'content-type': 'application/json' },
        body: typeof body === 'string' ? body : undefined,
      }),
  });
  const tasks = new Tasks(client, wire, {
    maxRetries: options.maxRetries,
    timeoutMs: options.taskTimeoutMs ?? DEFAULT_TASK_TIMEOUT_MS,
  });
  return { wire, client, tasks, maxRetries: options.maxRetries };
}

export async function findIndex({ client, wire }: MeilisearchApi, name: string): Promise<IndexObject | undefined> {
  const index = await unless([404], client.getRawIndex(name));
  if (index && !index.createdAt) throw wire.stranger();
  return index;
}
