import type { IndexObject } from 'meilisearch';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { Destination } from '@/lib/model/definition/destination';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import { DEFAULT_TASK_TIMEOUT_MS } from '@/lib/model/engines/meilisearch/meilisearch';
import { indexMissing, unless } from '../failures';
import { escaped } from '../request';
import { Wire } from '../wire';
import { Tasks } from './tasks';

export const ENGINE = 'Meilisearch';

export interface MeilisearchApi {
  wire: Wire;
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
  const tasks = new Tasks(wire, {
    maxRetries: options.maxRetries,
    timeoutMs: options.taskTimeoutMs ?? DEFAULT_TASK_TIMEOUT_MS,
  });
  return { wire, tasks, maxRetries: options.maxRetries };
}

export async function findIndex({ wire }: MeilisearchApi, name: string): Promise<IndexObject | undefined> {
  const index = await unless([404], wire.json<IndexObject>('GET', escaped`/indexes/${name}`));
  if (index && !index.createdAt) throw wire.stranger();
  return index;
}

export async function requireIndex(api: MeilisearchApi, name: string): Promise<IndexObject> {
  const index = await findIndex(api, name);
  if (!index) throw indexMissing(ENGINE, name);
  return index;
}
