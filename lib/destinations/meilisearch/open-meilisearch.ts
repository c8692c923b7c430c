import type { Health, Version } from 'meilisearch';
import type { ConnectionTest, ResolvedConnection } from '@/lib/model/connections/connection';
import type { Destination } from '@/lib/model/definition/destination';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import { assertCompatible, unless } from '../failures';
import { isPhysicalName, physicalName } from '../physical-name';
import { escaped } from '../request';
import { testSteps } from '../test-steps';
import type { Writer } from '../writer';
import { connect, type MeilisearchApi } from './api';
import { allIndexes, clear, count, create, drop, dropLeftovers, inspect, restoreSettings, tune } from './indexes';
import { get, read, scan } from './read';
import { search, snippet } from './search';
import { createStaging } from './staging';
import { activate, planSwap } from './swap';
import { write } from './write';

/** A test does not wait out a long queue: its index is deleted when the queue gets there. */
const TEST_WAIT_MS = 5000;

export function openMeilisearch(
  connection: ResolvedConnection<'meilisearch'>,
  options: BatchOptions & Partial<Destination>,
): Writer {
  const api = connect(connection, options);
  return {
    type: 'meilisearch',
    address: api.wire.address,
    test: () => test(api),
    inspect: (name) => inspect(api, name),
    // Newer versions keep `_vectors` apart, and give them back only on request and in another form.
    alteredFields: async ({ plan }) =>
      plan.entries.some(({ fields }) => fields?.some(({ name }) => /^_vectors(\.|$)/.test(name)))
        ? ['_vectors']
        : undefined,
    create: ({ name, mapping }) => create(api, name, mapping),
    // Documents bring their own fields, and an existing index's settings are never changed.
    extend: async (plan, existing) => void assertCompatible('meilisearch', plan, existing),
    restoreSettings: (plan, paths) => restoreSettings(api, plan, paths),
    tune: (from, to) => tune(api, from, to),
    stagingName: physicalName,
    createStaging: (...staging) => createStaging(api, ...staging),
    write: (...writing) => write(api, ...writing),
    refresh: ({ name }) => count(api, name),
    planSwap: (name, incoming) => planSwap(api, name, incoming),
    activate: (swap) => activate(api, swap),
    discard: (_, beside) => drop(api, beside),
    dropLeftovers: (name, keep) => dropLeftovers(api, name, keep),
    clear: (name) => clear(api, name),
    drop: (name) => drop(api, name),
    scan: (target, signal) => scan(api, target, signal),
    list: async () => (await allIndexes(api)).filter((name) => !isPhysicalName(name)),
    read: (name, reading) => read(api, name, reading),
    get: (target, ids) => get(api, target, ids),
    search: (target, request) => search(api, target, request, Boolean(connection.apiKey)),
    snippet: (plan) => snippet(api, plan),
    close: async () => api.wire.close(),
  };
}

function test({ wire, tasks }: MeilisearchApi): Promise<ConnectionTest> {
  return testSteps({
    async reachable() {
      const health = wire.json<Health>('GET', '/health');
      if ((await unless([400, 404], health))?.status !== 'available') throw wire.stranger();
    },
    async authenticated() {
      // `/health` answers any key. Every run reads tasks, while a key need not be allowed to ask for the version.
      await tasks.list({ limit: 1 });
      return (await unless([403], wire.json<Version>('GET', '/version')))?.pkgVersion;
    },
    async writable(name) {
      const path = escaped`/indexes/${name}`;
      await tasks.enqueue('DELETE', path);
      await tasks.enqueue('POST', '/indexes', { json: { uid: name, primaryKey: 'id' } });
      try {
        await tasks.enqueue('POST', `${path}/documents`, { json: [{ id: 1 }] });
      } finally {
        const patience = AbortSignal.timeout(TEST_WAIT_MS);
        await tasks.finished(await tasks.enqueue('DELETE', path), patience).catch(() => undefined);
      }
    },
  });
}
