import type { Connection } from '@/lib/model/connections/connection';
import { overrideVariable } from '@/lib/model/connections/resolve';
import { splitSecrets, type SecretKey } from '@/lib/model/connections/secrets';
import type { Destination } from '@/lib/model/definition/destination';
import { withReferences } from '@/lib/model/file/secret-references';
import type { Notes } from '../conversion';
import type { FlussoConfig, FlussoSink } from './schema';

const MANAGED = 'Indexloom names and manages its own; "indexloom check --mode live" says what it needs.';
const ADVICE = {
  slot: MANAGED,
  publication: MANAGED,
  manage_publication: MANAGED,
  manage_replica_identity: 'a replica identity changes only on a click, or by "indexloom check --mode live --fix".',
  ssl_root_cert: 'put the text of the certificate in "ca", or in a variable that it names.',
};

export function convertSource(name: string, source: FlussoConfig['source'], notes: Notes): Connection {
  const { type, connection_url: given = { env: overrideVariable(name, 'url') }, ssl_mode: sslMode, ...rest } = source;
  notes.leftOver(rest, ADVICE);
  const address = typeof given === 'object' && 'database' in given ? given : { url: given };
  return withoutSecrets(name, { type: 'postgres', ...address, sslMode }, notes);
}

export function convertSink(
  name: string,
  sink: FlussoSink,
  notes: Notes,
): { connection: Connection; destination: Destination } | undefined {
  if (sink.type === 'stdout') {
    const { type, pretty, ...rest } = sink;
    notes.leftOver(rest);
    return { connection: { type: 'stdout', pretty }, destination: { connection: name } };
  }
  if (sink.type !== 'opensearch') {
    notes.add('dropped', `The sink: Indexloom has no destination of the type ${sink.type}.`);
    return undefined;
  }
  const {
    type,
    url = { env: overrideVariable(name, 'url') },
    username,
    password,
    tls_verify: tlsVerify,
    batch_size: batchSize,
    max_bytes: maxBatchBytes,
    timeout_secs: timeoutSeconds,
    max_retries: maxRetries,
    pipeline: ingestPipeline,
    number_of_shards: shards,
    number_of_replicas: replicas,
    refresh_interval: refreshInterval,
    auto_subfields: autoSubfields,
    text_analysis,
    ...rest
  } = sink;
  notes.leftOver(rest, ADVICE);
  const sending = { batchSize, maxBatchBytes, maxRetries, requestTimeoutMs: timeoutSeconds && timeoutSeconds * 1000 };
  return {
    connection: withoutSecrets(name, { type: 'opensearch', url, username, password, tlsVerify }, notes),
    destination: { connection: name, ...sending, shards, replicas, refreshInterval, ingestPipeline, autoSubfields },
  };
}

function withoutSecrets(name: string, connection: Connection, notes: Notes): Connection {
  const { settings, secrets } = splitSecrets(connection);
  const keys = Object.keys(secrets) as SecretKey[];
  for (const key of keys) {
    notes.add('dropped', `The ${key}, which holds a secret. Set ${overrideVariable(name, key)} to it.`);
  }
  return withReferences(name, settings, keys);
}
