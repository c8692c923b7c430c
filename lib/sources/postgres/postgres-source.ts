import { setTimeout as sleep } from 'node:timers/promises';
import { uniq } from 'es-toolkit';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { secretsLeftOut } from '@/lib/model/definition/all-columns';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { tableOf } from '@/lib/model/definition/relation';
import { sameTable } from '@/lib/model/suggestions/table-names';
import type { Feed, Source } from '@/lib/sources/feed';
import type { SourceOptions } from '@/lib/sources/open-source';
import { findStream } from '@/lib/store/generations/streams';
import { bindEntry } from './bind/bind-entry';
import { assertKeyIsUnique } from './build/assert-key-is-unique';
import { buildDocuments } from './build/build-documents';
import { buildFirst } from './build/build-first';
import { cutRanges } from './build/cut-ranges';
import { existingKeys, hashDocuments } from './build/hash-documents';
import { idsOfKeys } from './build/ids-of-keys';
import { listKeys } from './build/list-keys';
import { rootTable, type BoundEntry } from './catalog/bound-entry';
import type { SourceColumn } from './catalog/describe-tables';
import { checkEntry } from './check/check-entry';
import { explainEntry } from './check/explain-entry';
import { exclusionOf, neighbourOf } from './check/locate-row';
import { unfollowedOf } from './check/unfollowed';
import { openDatabase, type Database, type DatabaseOptions } from './connection/database';
import { readOrigin } from './connection/origin';
import { clocksOf, cursorsOf } from './cursors';
import { PostgresLog } from './log/change-log';
import { readMembers } from './log/members';
import { readSlot } from './slots/slot';

const CAPTURE_POLL_MS = 100;
/** Types whose values have one spelling. */
const PLAIN_KEY_TYPES = ['int2', 'int4', 'int8', 'uuid', 'text', 'varchar'];

export function openPostgres(
  connection: ResolvedConnection<'postgres'>,
  { purpose, maxConnections, rowSecurity, live }: SourceOptions,
): Source {
  const open = (options: DatabaseOptions): Database => openDatabase(connection, options).under(rowSecurity);
  const database = open({ purpose, maxConnections, primary: live ? 'require' : undefined });
  return {
    bind: (entry) => bindFeed(database, entry),
    origin: () => readOrigin(database),
    async numberColumns(entries) {
      const tables = entries.map(tableOf);
      const members = await database.read((client) => readMembers(client, tables, ''));
      return tables.map((table) => {
        const root = members.find((member) => sameTable(member, table));
        return root && { table: root.oid, columns: root.columnNumbers };
      });
    },
    openLog: (reader) => new PostgresLog(open, bindFeed, reader),
    async awaitCapture(db, pipelineId, signal) {
      const stream = await findStream(db, pipelineId);
      let slot = stream && (await readSlot(database, stream.slot));
      for (const goal = slot?.current ?? 0n; slot && slot.confirmed < goal && !signal.aborted;) {
        await sleep(CAPTURE_POLL_MS);
        slot = await readSlot(database, stream!.slot);
      }
    },
    close: () => database.close(),
  };
}

export interface PostgresFeed extends Feed {
  bound: BoundEntry;
}

async function bindFeed(database: Database, written: IndexEntry): Promise<PostgresFeed> {
  return feedOf(database, await bindEntry(database, written), written);
}

export function feedOf(database: Database, bound: BoundEntry, written: IndexEntry = bound.entry): PostgresFeed {
  const { entry, problems } = bound;
  // These are worked out on demand, since the root table may not exist.
  const columns = (): SourceColumn[] => rootTable(bound).columns;
  return {
    bound,
    entry,
    problems,
    get secretColumns() {
      return secretsLeftOut(written, columns());
    },
    get hasPlainKey() {
      return columns().every(({ name, type }) => !entry.key.includes(name) || PLAIN_KEY_TYPES.includes(type.base));
    },
    get cursors() {
      return cursorsOf(database, bound);
    },
    clocks: () => clocksOf(database, bound),
    unfollowed: () => unfollowedOf(database, bound),
    check: () => checkEntry(database, bound),
    assertUnique: (encoding) => assertKeyIsUnique(database, bound, encoding),
    ranges: (encoding, options) => cutRanges(database, bound, encoding, options),
    build: (encoding, selection, signal) => buildDocuments(database, bound, encoding, selection, signal),
    hashes: (encoding, range, signal) => hashDocuments(database, bound, encoding, range, signal),
    existing: (keys) => existingKeys(database, bound, keys),
    ids: (encoding, keys) => idsOfKeys(database, bound, encoding, keys),
    first: (encoding, rows, timeoutMs) => buildFirst(database, bound, encoding, rows, timeoutMs),
    async sample(limit) {
      const ends = [false, true].map((descending) => listKeys(database, bound, { conditions: [], limit, descending }));
      return uniq((await Promise.all(ends)).flat());
    },
    neighbour: (key, side) => neighbourOf(database, bound, key, side),
    exclusion: (key) => exclusionOf(database, bound, key),
    explain: (encoding) => explainEntry(database, bound, encoding),
  };
}
