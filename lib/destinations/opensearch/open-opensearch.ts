import type { API } from '@opensearch-project/opensearch';
import type { ConnectionTest, ResolvedConnection } from '@/lib/model/connections/connection';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import { unless } from '../failures';
import { physicalName } from '../physical-name';
import { escaped } from '../request';
import { testSteps } from '../test-steps';
import type { Wire } from '../wire';
import type { Writer } from '../writer';
import { connect } from './api';
import { bulkWriter } from './bulk';
import { extend, restoreSettings, tune } from './extend';
import { clear, createIndex, drop, dropIndex, dropLeftovers, inspect, list } from './indexes';
import { snippet } from './query';
import { get, read, scan } from './read';
import { search } from './search';
import { createStaging, refresh } from './staging';
import { activate, discard, planSwap } from './swap';

export function openOpenSearch(
  connection: ResolvedConnection<'opensearch'>,
  { requestTimeoutMs }: BatchOptions,
): Writer {
  const wire = connect(connection, requestTimeoutMs);
  const authenticated = Boolean(connection.username || new URL(connection.url ?? '').username);
  return {
    type: 'opensearch',
    address: wire.address,
    test: () => test(wire),
    inspect: (name) => inspect(wire, name),
    // Behind an alias from the start, so that writes can require it and a later swap only moves it.
    create: ({ name, mapping }, token) =>
      createIndex(wire, physicalName(name, token), { ...mapping, aliases: { [name]: {} } }),
    extend: (plan, existing) => extend(wire, plan, existing),
    restoreSettings: (plan, paths) => restoreSettings(wire, plan, paths),
    tune: (from, to) => tune(wire, from, to),
    stagingName: physicalName,
    createStaging: (...staging) => createStaging(wire, ...staging),
    write: bulkWriter(wire),
    refresh: (target) => refresh(wire, target),
    planSwap: (name, incoming) => planSwap(wire, name, incoming),
    activate: (swap) => activate(wire, swap),
    discard: (name, beside) => discard(wire, name, beside),
    dropLeftovers: (name, keep) => dropLeftovers(wire, name, keep),
    clear: (name) => clear(wire, name),
    drop: (name) => drop(wire, name),
    scan: (target, signal) => scan(wire, target, signal),
    list: () => list(wire),
    read: (name, reading) => read(wire, name, reading),
    get: (target, ids) => get(wire, target, ids),
    search: (target, request) => search(wire, target, request, authenticated),
    snippet: (plan) => snippet(wire.address, plan, authenticated),
    close: async () => wire.close(),
  };
}

function test(wire: Wire): Promise<ConnectionTest> {
  const readInfo = (): Promise<API.Info_ResponseBody> => wire.json('GET', '/');
  return testSteps({
    reachable: () => unless([401, 403], readInfo()),
    async authenticated() {
      // A 403 means that the user is known, and only may not ask for the version.
      const info = await unless([403], readInfo());
      if (info && !info.version?.number) throw wire.stranger();
      return info?.version.number;
    },
    async writable(index) {
      await dropIndex(wire, index);
      try {
        await createIndex(wire, index, { settings: { number_of_shards: 1, number_of_replicas: 0 } });
        await wire.json('PUT', escaped`/${index}/_doc/test`, { json: {} });
      } finally {
        await dropIndex(wire, index);
      }
    },
  });
}
