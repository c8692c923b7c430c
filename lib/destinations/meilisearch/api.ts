import { Meilisearch, MeilisearchRequestError, type IndexObject } from 'meilisearch';
import type { ResolvedConnection } from '@/lib/model/connection';
import type { Destination } from '@/lib/model/destination';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import { DEFAULT_TASK_TIMEOUT_MS } from '@/lib/model/engines/meilisearch/meilisearch';
import { unless } from '../failures';
import { Wire } from '../wire';
import { Tasks } from './tasks';

export const ENGINE = 'Meilisearch';

/** Calls the client, and throws the wire's own error instead of the client's wrapping of it. */
export type Ask = <Reply>(call: (client: Meilisearch) => Promise<Reply>) => Promise<Reply>;

export interface MeilisearchApi {
  wire: Wire;
  ask: Ask;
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
  const ask: Ask = (call) =>
    call(client).catch((error: unknown) => {
      throw error instanceof MeilisearchRequestError ? error.cause : error;
    });
  const tasks = new Tasks(ask, wire, {
    maxRetries: options.maxRetries,
    timeoutMs: options.taskTimeoutMs ?? DEFAULT_TASK_TIMEOUT_MS,
  });
  return { wire, ask, tasks, maxRetries: options.maxRetries };
}

export async function findIndex({ ask, wire }: MeilisearchApi, name: string): Promise<IndexObject | undefined> {
  const index = await unless(
    [404],
    ask((client) => client.getRawIndex(name)),
  );
  if (index && !index.createdAt) throw wire.stranger();
  return index;
}
