import { groupBy } from 'es-toolkit';
import pg from 'pg';
import { PassingError, toReport } from '@/lib/model/errors';
import type { SourceConfig } from './client-configs';
import { assertSessionKind, signIn, type Demands } from './demands';
import { sourceError } from './source-error';

const NO_DEMANDS: Demands = { channelBinding: false, session: 'any' };

/**
 * Connects with the first configuration that a server takes. As in libpq, the next host is tried when one is away or
 * of the wrong kind, and not when one has refused the sign-in.
 */
export async function connectClient(configs: SourceConfig[]): Promise<pg.Client> {
  const failures = new Map<string, Error>();
  for (const ways of byServer(configs)) {
    try {
      return await connectToServer(ways);
    } catch (cause) {
      const error = sourceError(cause);
      if (!['source_unreachable', 'source_unavailable'].includes(toReport(error).code)) throw error;
      failures.set(`${ways[0]?.host}:${ways[0]?.port}`, error);
    }
  }
  const [first] = failures.values();
  if (failures.size === 1) throw first;
  const reasons = [...failures].map(([server, { message }]) => `${server}: ${message.replace(/\.$/, '')}.`);
  throw new PassingError('source_unreachable', `None of the source's hosts can be used. ${reasons.join(' ')}`, {
    remedy: toReport(first).remedy,
  });
}

/** Under `prefer-standby` each server comes twice, with another demand. */
function byServer(configs: SourceConfig[]): SourceConfig[][] {
  const groups = groupBy(configs, ({ host, port, demands }) => `${host}:${port} ${demands?.session}`);
  return Object.values(groups);
}

async function connectToServer(ways: SourceConfig[]): Promise<pg.Client> {
  let failure: Error | undefined;
  for (const { demands = NO_DEMANDS, ...config } of ways) {
    const client = new pg.Client({
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      ...config,
    });
    // Queries in flight get the error too. Without a listener it would end the process.
    client.on('error', () => undefined);
    try {
      await signIn(client, demands);
      await assertSessionKind(client, demands);
      return client;
    } catch (cause) {
      client.connection.stream.destroy();
      const error = sourceError(cause);
      // That one of two ways lacks TLS says less than why the other was refused.
      if (!failure || toReport(failure).code === 'source_tls') failure = error;
      if (toReport(error).code === 'source_unreachable') break;
    }
  }
  throw failure;
}
