import type { ConnectionTest, ResolvedConnection } from '@/lib/model/connection';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import { unless } from '../failures';
import { physicalName } from '../physical-name';
import { testSteps } from '../test-steps';
import type { Writer } from '../writer';
import { connect, type OpenSearchApi } from './api';
import { bulkWriter } from './bulk';
import { extend } from './extend';
import { clear, createIndex, drop, dropIndex, dropLeftovers, inspect } from './indexes';
import { get, scan } from './read';
import { search } from './search';
import { createStaging, settle, swap } from './staging';

export function openOpenSearch(
  connection: ResolvedConnection<'opensearch'>,
  { requestTimeoutMs }: BatchOptions,
): Writer {
  const api = connect(connection, requestTimeoutMs);
  const authenticated = Boolean(connection.username || new URL(connection.url ?? '').username);
  return {
    type: 'opensearch',
    address: api.wire.address,
    test: () => test(api),
    inspect: (name) => inspect(api, name),
    // Behind an alias from the start, so that writes can require it and a later swap only moves it.
    create: ({ name, mapping }, token) =>
      createIndex(api, physicalName(name, token), { ...mapping, aliases: { [name]: {} } }),
    extend: (plan, existing) => extend(api, plan, existing),
    stagingName: physicalName,
    createStaging: (...staging) => createStaging(api, ...staging),
    write: bulkWriter(api),
    settle: (target) => settle(api, target),
    swap: (plan, stagingName) => swap(api, plan, stagingName),
    dropLeftovers: (name, keep) => dropLeftovers(api, name, keep),
    clear: (name) => clear(api, name),
    drop: (name) => drop(api, name),
    scan: ({ name }, signal) => scan(api, name, signal),
    get: ({ name }, ids) => get(api, name, ids),
    search: (plan, request) => search(api, plan, request, authenticated),
    close: async () => api.wire.close(),
  };
}

function test(api: OpenSearchApi): Promise<ConnectionTest> {
  const { client, wire } = api;
  return testSteps({
    reachable: () => unless([401, 403], client.info()),
    async authenticated() {
      // A 403 means that the user is known, and only may not ask for the version.
      const info = await unless([403], client.info());
      if (info && !info.body.version?.number) throw wire.stranger();
      return info?.body.version.number;
    },
    async writable(index) {
      await dropIndex(api, index);
      try {
        await createIndex(api, index, { settings: { number_of_shards: 1, number_of_replicas: 0 } });
        await client.index({ index, id: 'test', body: {} });
      } finally {
        await dropIndex(api, index);
      }
    },
  });
}
