import { Client } from '@opensearch-project/opensearch';
import type { TransportRequestParams } from '@opensearch-project/opensearch/lib/Transport.js';
import type { ResolvedConnection } from '@/lib/model/connection';
import { Wire, type WireRequest } from '../wire';

export const ENGINE = 'OpenSearch';

export interface OpenSearchApi {
  wire: Wire;
  client: Client;
}

export interface Cause {
  type?: string;
  reason?: string;
  caused_by?: Cause;
  root_cause?: Cause[];
}

export function connect(connection: ResolvedConnection<'opensearch'>, timeoutMs: number): OpenSearchApi {
  const { url = '', username, password, ca, tlsVerify } = connection;
  const credentials = Buffer.from(`${username}:${password ?? ''}`).toString('base64');
  const wire = new Wire({
    engine: ENGINE,
    url,
    timeoutMs,
    headers: username ? { authorization: `Basic ${credentials}` } : {},
    tls: { ca, rejectUnauthorized: tlsVerify ?? true },
    secret: password,
    explain: ({ error }: { error: Cause | string }) =>
      typeof error === 'string' ? { message: error } : { code: error.type, message: reasonOf(error) },
  });
  const client = new Client({ node: wire.address, agent: false });
  const request = async ({ method, path, querystring, body }: TransportRequestParams): Promise<{ body: unknown }> => {
    const query = client.serializer.qserialize(querystring);
    return { body: await wire.json(jsonRequest(method, query ? `${path}?${query}` : path, body || undefined)) };
  };
  Object.assign(client.transport, { request });
  return { wire, client };
}

export function jsonRequest(method: string, path: string, body?: unknown, signal?: AbortSignal): WireRequest {
  return { method, path, signal, body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
}

export function indexPath(name: string, rest: string): string {
  return `/${encodeURIComponent(name)}/${rest}`;
}

/** The outer reason says where, and the inner ones why. */
export function reasonOf({ reason = '', caused_by: inner, root_cause: roots }: Cause): string {
  const deeper = inner ?? roots?.[0];
  const why = deeper ? reasonOf(deeper) : '';
  return reason?.includes(why) ? reason : [reason, why].filter(Boolean).join(': ');
}

/**
 * A bulk request creates a missing index, with guessed types, unless it is told to require an alias. So a staging
 * index is written through this one.
 */
export function writeAlias(stagingName: string): string {
  return `${stagingName}_write`;
}
