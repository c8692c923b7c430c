import type { DebugResponseSchema, HealthResponse } from 'typesense';
import type { ConnectionTest, ResolvedConnection } from '@/lib/model/connections/connection';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { tuningOf } from '@/lib/model/engines/search-settings';
import { unless } from '../failures';
import { physicalName } from '../physical-name';
import { testSteps } from '../test-steps';
import type { Writer } from '../writer';
import {
  activate,
  clear,
  createCollection,
  discard,
  drop,
  dropCollection,
  dropLeftovers,
  extend,
  inspect,
  list,
  planSwap,
  pointAlias,
  requireCollection,
} from './collections';
import { get, read, scan, write } from './documents';
import { Hosts } from './hosts';
import { search, snippet } from './search';
import { createStaging } from './staging';
import { writeSynonyms } from './synonyms';

export function openTypesense(connection: ResolvedConnection<'typesense'>, { requestTimeoutMs }: BatchOptions): Writer {
  const hosts = new Hosts(connection.hosts ?? [], connection.apiKey ?? '', requestTimeoutMs);
  const { wires } = hosts;
  async function addSynonyms(plan: IndexPlan, collection: string): Promise<void> {
    if (tuningOf(plan.entries).synonyms.length > 0) await writeSynonyms(hosts, plan, collection);
  }
  return {
    type: 'typesense',
    // The same whichever node answers, and in whatever order they are listed.
    address: String(wires.map(({ address }) => address).sort()[0]),
    test: () => test(hosts),
    inspect: (name) => inspect(hosts, name),
    // Behind an alias from the start, so that a later swap only moves it.
    async create(plan, token) {
      const collection = physicalName(plan.name, token);
      await createCollection(hosts, collection, plan.mapping);
      await addSynonyms(plan, collection);
      await pointAlias(hosts, plan.name, collection);
    },
    extend: (plan, existing) => extend(hosts, plan, existing),
    tune: async (_, to) => writeSynonyms(hosts, to, (await requireCollection(hosts, to.name)).physicalName),
    stagingName: physicalName,
    async createStaging(plan, stagingName, carryOver) {
      await createStaging(hosts, plan, stagingName, carryOver);
      await addSynonyms(plan, stagingName);
    },
    write: ({ name }, operations, signal) => write(hosts, name, operations, signal),
    refresh: async ({ name }) => (await requireCollection(hosts, name)).documents,
    planSwap: (name, incoming) => planSwap(hosts, name, incoming),
    activate: (swap) => activate(hosts, swap),
    discard: (name, beside) => discard(hosts, name, beside),
    dropLeftovers: (name, keep) => dropLeftovers(hosts, name, keep),
    clear: (name) => clear(hosts, name),
    drop: (name) => drop(hosts, name),
    scan: ({ name }, signal) => scan(hosts, name, signal),
    list: () => list(hosts),
    read: (name, reading) => read(hosts, name, reading),
    get: ({ name }, ids) => get(hosts, name, ids),
    search: (target, request) => search(hosts, target, request),
    snippet: (plan) => snippet(hosts, plan),
    close: async () => wires.forEach((wire) => wire.close()),
  };
}

function test(hosts: Hosts): Promise<ConnectionTest> {
  return testSteps({
    async reachable() {
      const health = await unless([400, 404], hosts.json<HealthResponse>('GET', '/health'));
      if (health?.ok === undefined) throw hosts.current.stranger();
    },
    async authenticated() {
      // `/health` answers any key. Every run lists collections, while a key need not be allowed to ask for the version.
      await hosts.json('GET', '/collections');
      return (await unless([401], hosts.json<DebugResponseSchema>('GET', '/debug')))?.version;
    },
    async writable(name) {
      await dropCollection(hosts, name);
      try {
        await createCollection(hosts, name, { fields: [{ name: 'test', type: 'bool', optional: true }] });
        await write(hosts, name, [{ key: '', id: '1', body: Buffer.from('{"id":"1"}') }], hosts.current.closed);
      } finally {
        await dropCollection(hosts, name);
      }
    },
  });
}
