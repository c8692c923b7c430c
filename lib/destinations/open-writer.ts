import type { Writable } from 'node:stream';
import type { EngineType, ResolvedConnection } from '@/lib/model/connections/connection';
import type { Destination } from '@/lib/model/definition/destination';
import { batchOptions } from '@/lib/model/engines/batch-options';
import { openMeilisearch } from './meilisearch/open-meilisearch';
import { openOpenSearch } from './opensearch/open-opensearch';
import { openStdout } from './stdout-writer';
import { openTypesense } from './typesense/open-typesense';
import { withSecrets, type SecretSources } from './with-secrets';
import type { Writer } from './writer';

/** Short limits for a call without a destination, where a person is waiting for a test, a search or a mapping. */
const INTERACTIVE = { requestTimeoutMs: 15_000, maxRetries: 2 };

/** Connects on first use. `output` is where a `stdout` connection writes, and `secrets` is where references in options are read. */
export function openWriter(
  connection: ResolvedConnection<EngineType>,
  destination: Partial<Destination> = INTERACTIVE,
  { output = process.stdout, secrets = { env: process.env } }: { output?: Writable; secrets?: SecretSources } = {},
): Writer {
  return withSecrets(openEngine(connection, destination, output), secrets);
}

function openEngine(
  connection: ResolvedConnection<EngineType>,
  destination: Partial<Destination>,
  output: Writable,
): Writer {
  const options = { ...destination, ...batchOptions(connection.type, destination) };
  switch (connection.type) {
    case 'opensearch':
    case 'elasticsearch':
      return openOpenSearch(connection, options);
    case 'meilisearch':
      return openMeilisearch(connection, options);
    case 'typesense':
      return openTypesense(connection, options);
    case 'stdout':
      return openStdout(connection, output);
  }
}
