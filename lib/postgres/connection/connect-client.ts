import pg from 'pg';
import { IndexloomError, PassingError } from '@/lib/model/errors';
import { sourceError } from './source-error';

/** Connects with the first configuration that the server takes. */
export async function connectClient(configs: pg.ClientConfig[]): Promise<pg.Client> {
  let failure: Error | undefined;
  for (const config of configs) {
    const client = new pg.Client({
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      ...config,
    });
    // Queries in flight get the error too. Without a listener it would end the process.
    client.on('error', () => undefined);
    try {
      await client.connect();
      return client;
    } catch (cause) {
      client.connection.stream.destroy();
      const error = sourceError(cause);
      // That one of two ways lacks TLS says less than why the other was refused.
      if (!failure || codeOf(failure) === 'source_tls') failure = error;
      if (error instanceof PassingError && error.code === 'source_unreachable') break;
    }
  }
  throw failure;
}

function codeOf(error: Error): string | undefined {
  return error instanceof IndexloomError ? error.code : undefined;
}
