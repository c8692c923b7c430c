import type { API } from '@opensearch-project/opensearch';
import type { ConnectionTest } from '@/lib/model/connections/connection';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import { refusedWith, unless } from '../failures';
import { physicalName } from '../physical-name';
import { escaped } from '../request';
import { testSteps } from '../test-steps';
import type { Writer } from '../writer';
import { alteredFields } from './alterations';
import { AWS_DENIED, Cluster, type ClusterConnection } from './api';
import { bulkWriter } from './bulk';
import { clientOf } from './client';
import { extend, restoreSettings, tune } from './extend';
import { clear, createIndex, drop, dropIndex, dropLeftovers, inspect, list } from './indexes';
import { snippet } from './query';
import { get, read, scan } from './read';
import { search } from './search';
import { createStaging, refresh } from './staging';
import { activate, discard, planSwap } from './swap';

/** For Elasticsearch too. */
export function openOpenSearch(connection: ClusterConnection, { requestTimeoutMs }: BatchOptions): Writer {
  const wire = new Cluster(connection, requestTimeoutMs);
  const client = clientOf(connection, wire.address);
  return {
    type: connection.type,
    address: wire.address,
    test: () => test(wire),
    inspect: (name, how) => inspect(wire, name, how),
    alteredFields: (target) => alteredFields(wire, target),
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
    search: (target, request) => search(wire, target, request, client),
    snippet: (plan) => snippet(client, plan),
    close: async () => wire.close(),
  };
}

function test(wire: Cluster): Promise<ConnectionTest> {
  const readInfo = (): Promise<API.Info_ResponseBody> => wire.json('GET', '/');
  return testSteps({
    reachable: () => unless([401, 403], readInfo()),
    async authenticated() {
      // A 403 means that the user is known, and only may not ask for the version. AWS's own means more.
      const info = await readInfo().catch((error: unknown) =>
        refusedWith(error, 403) && error.code !== AWS_DENIED ? undefined : Promise.reject(error),
      );
      if (info && !info.version?.number) throw wire.stranger();
      return info?.version.number;
    },
    async writable(index) {
      await dropIndex(wire, index);
      try {
        await createIndex(wire, index, {}, { number_of_shards: 1, number_of_replicas: 0 });
        await wire.json('PUT', escaped`/${index}/_doc/test`, { json: {} });
      } finally {
        await dropIndex(wire, index);
      }
    },
  });
}
