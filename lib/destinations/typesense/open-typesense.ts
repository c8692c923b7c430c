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
  alteredFields,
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
  requireCollection,
  takeOverAliases,
} from './collections';
import { get, importLines, read, scan, write } from './documents';
import { Hosts, LAG_MS } from './hosts';
import { referrers } from './references';
import { search, snippet } from './search';
import { createStaging } from './staging';
import { writeSynonyms } from './synonyms';

export function openTypesense(
  connection: ResolvedConnection<'typesense'>,
  { requestTimeoutMs, maxRetries }: BatchOptions,
): Writer {
  const hosts = new Hosts(connection.hosts ?? [], connection.apiKey ?? '', requestTimeoutMs);
  const { wires } = hosts;
  async function addSynonyms(plan: IndexPlan, collection: string): Promise<void> {
    if (tuningOf(plan.entries).synonyms.length > 0) await writeSynonyms(hosts, plan, collection);
  }
  return {
    type: 'typesense',
    // The same whichever node answers, and in whatever order they are listed.
    address: String(wires.map(({ address }) => address).sort()[0]),
    lagMs: LAG_MS,
    test: () => test(hosts),
    inspect: (name) => inspect(hosts, name),
    alteredFields: ({ name }) => alteredFields(hosts, name),
    referrers: (name) => referrers(hosts, name),
    // Behind an alias from the start, so that a later swap only moves it.
    async create(plan, token) {
      const collection = physicalName(plan.name, token);
      await createCollection(hosts, collection, plan.mapping);
      await addSynonyms(plan, collection);
      await takeOverAliases(hosts, plan.name, collection);
    },
    extend: (plan, existing) => extend(hosts, plan, existing),
    tune: async (_, to) => writeSynonyms(hosts, to, (await requireCollection(hosts, to.name)).physicalName),
    stagingName: physicalName,
    async createStaging(plan, stagingName, carryOver) {
      const warnings = await createStaging(hosts, plan, stagingName, carryOver);
      await addSynonyms(plan, stagingName);
      return warnings;
    },
    write: (target, operations, signal) => write(hosts, target, operations, { signal, maxRetries }),
    refresh: async ({ name }) => (await requireCollection(hosts, name)).documents,
    planSwap: (name, incoming) => planSwap(hosts, name, incoming),
    activate: (swap) => activate(hosts, swap),
    discard: (name, beside) => discard(hosts, name, beside),
    dropLeftovers: (name, keep) => dropLeftovers(hosts, name, keep),
    clear: (name) => clear(hosts, name),
    drop: (name) => drop(hosts, name),
    scan: ({ name }, signal) => scan(hosts, name, signal, { withoutEmbeddings: true }),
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
        await importLines(hosts, name, [Buffer.from('{"id":"1"}')], hosts.current.closed);
      } finally {
        await dropCollection(hosts, name);
      }
    },
  });
}
