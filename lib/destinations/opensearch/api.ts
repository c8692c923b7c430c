import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { Wire } from '../wire';

export const ENGINE = 'OpenSearch';

export interface Cause {
  type?: string;
  reason?: string;
  caused_by?: Cause;
  root_cause?: Cause[];
}

export function connect(connection: ResolvedConnection<'opensearch'>, timeoutMs: number): Wire {
  const { url = '', username, password, ca, tlsVerify } = connection;
  const credentials = Buffer.from(`${username}:${password ?? ''}`).toString('base64');
  return new Wire({
    engine: ENGINE,
    url,
    timeoutMs,
    headers: username ? { authorization: `Basic ${credentials}` } : {},
    tls: { ca, rejectUnauthorized: tlsVerify ?? true },
    secret: password,
    explain: ({ error }: { error: Cause | string }) =>
      typeof error === 'string' ? { message: error } : { code: error.type, message: reasonOf(error) },
  });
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
