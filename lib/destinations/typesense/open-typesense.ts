import type { ConnectionTest, ResolvedConnection } from '@/lib/model/connection';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import { unless } from '../failures';
import { physicalName } from '../physical-name';
import { testSteps } from '../test-steps';
import type { Writer } from '../writer';
import { connect, type TypesenseApi } from './api';
import {
  clear,
  createCollection,
  drop,
  dropCollection,
  dropLeftovers,
  extend,
  inspect,
  pointAlias,
  requireCollection,
  swap,
} from './collections';
import { get, scan } from './read';
import { search } from './search';
import { createStaging } from './staging';
import { write } from './write';

export function openTypesense(connection: ResolvedConnection<'typesense'>, { requestTimeoutMs }: BatchOptions): Writer {
  const api = connect(connection, requestTimeoutMs);
  const { wires } = api.hosts;
  return {
    type: 'typesense',
    // The same whichever node answers, and in whatever order they are listed.
    address: String(wires.map(({ address }) => address).sort()[0]),
    test: () => test(api),
    inspect: (name) => inspect(api, name),
    // Behind an alias from the start, so that a later swap only moves it.
    async create({ name, mapping }, token) {
      await createCollection(api, physicalName(name, token), mapping);
      await pointAlias(api, name, physicalName(name, token));
    },
    extend: (plan, existing) => extend(api, plan, existing),
    stagingName: physicalName,
    createStaging: (...staging) => createStaging(api, ...staging),
    write: ({ name }, operations, signal) => write(api, name, operations, signal),
    settle: async ({ name }) => (await requireCollection(api, name)).documents,
    swap: ({ name }, stagingName) => swap(api, name, stagingName),
    dropLeftovers: (name, keep) => dropLeftovers(api, name, keep),
    clear: (name) => clear(api, name),
    drop: (name) => drop(api, name),
    scan: ({ name }, signal) => scan(api, name, signal),
    get: ({ name }, ids) => get(api, name, ids),
    search: (plan, request) => search(api, plan, request),
    close: async () => wires.forEach((wire) => wire.close()),
  };
}

function test(api: TypesenseApi): Promise<ConnectionTest> {
  const { client, hosts } = api;
  return testSteps({
    async reachable() {
      if ((await unless([400, 404], client.health.retrieve()))?.ok === undefined) throw hosts.current.stranger();
    },
    async authenticated() {
      // `/health` answers any key. Every run lists collections, while a key need not be allowed to ask for the version.
      await client.collections().retrieve();
      return (await unless([401], client.debug.retrieve()))?.version;
    },
    async writable(name) {
      await dropCollection(api, name);
      try {
        await createCollection(api, name, { fields: [{ name: 'test', type: 'bool', optional: true }] });
        await write(api, name, [{ key: '', id: '1', body: Buffer.from('{"id":"1"}') }], hosts.current.closed);
      } finally {
        await dropCollection(api, name);
      }
    },
  });
}
