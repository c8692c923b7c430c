// Logical replication as a ChangeLog. A publication decides what the server logs, a slot keeps the log until we
// acknowledge it, and each changed row is walked back to the keys of the documents that read it.
import { chunk, pick, sortBy, uniqBy } from 'es-toolkit';
import pLimit from 'p-limit';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { isFinal, PassingError, toReport } from '@/lib/model/errors';
import { publicWords } from '@/lib/model/monitoring/run-error';
import { Doorbell } from '@/lib/model/runs/doorbell';
import { Interruption } from '@/lib/model/runs/interruption';
import type { Unfollowed } from '@/lib/model/runs/patrol';
import type { ChangeLog, Feed, LogItem, LogReader, Source } from '@/lib/sources/feed';
import { NO_POSITION, recordPosition, updateStream, type Stream } from '@/lib/store/generations/streams';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import type { BoundEntry } from '../catalog/bound-entry';
import type { Database, DatabaseOptions } from '../connection/database';
import { databaseError } from '../connection/source-error';
import type { PostgresFeed } from '../postgres-source';
import { publishEntries } from '../preflight/preflight';
import { alterPublicationSql, protectWrites, readPublication } from '../preflight/publication';
import { checkPublished } from '../preflight/publication-check';
import { checkMember } from '../preflight/table-checks';
import { keysOfLinks } from '../routes/root-keys';
import { claimSlot, claimStream } from '../slots/claim-slot';
import { createSlot, dropSlot, readSlot, type SlotState } from '../slots/slot';
import { openChangeStream } from './change-stream';
import { Changes, type ChangeBatch, type Followed } from './changes';
import { changeBetween, takeFingerprint } from './fingerprint';
import { History } from './history';
import { awaitVisible, outwaitTransactions } from './visibility';
import { watchesOf } from './watches';

/** What the stream fails with when its publication did not exist at the position that it has reached. */
const UNDEFINED_OBJECT = '42704';
/** Delivery starts on the first keys of a burst while the rest are being stored. */
const KEYS_PER_ITEM = 1000;
/** A change to more documents than this is a burst, which smaller changes may overtake. */
const SMALL_CHANGE_KEYS = 200;
/** Batches whose keys are being found side by side. Past this the stream waits. */
const MAX_OPEN_BATCHES = 4;
/** How often the position is recorded and acknowledged. Recording it writes WAL, which may move it again. */
const RECORD_EVERY_MS = 1000;
const REWOUND = 'source_rewound';
const WENT_BACK =
  'The source has gone back to an earlier state, as after a restore, so the index may hold changes that it has lost.';

/** `items` is absent once all of them have been stored. */
type OpenBatch = Pick<ChangeBatch, 'position' | 'lastCommit' | 'oldestCommit'> & { items?: AsyncGenerator<LogItem> };
type Start = Pick<SlotState, 'confirmed' | 'current'>;

function missed(what: string): string {
  return `The replication ${what}, so changes may have been missed.`;
}

export class PostgresLog implements ChangeLog {
  isReading = false;
  behindSince: number | undefined;
  /** Connections of its own, so that loads cannot starve it. */
  private readonly database: Database;
  /** Set by `claim`. Its slot's name changes when the slot turns out to be another install's. */
  private stream!: Stream;
  /** Why the slot is of no more use, once a read has found that out. */
  private fault?: string;
  private readonly watches = new Map<number, Followed[]>();
  private byTable = new Map<number, Followed[]>();
  /** Changes to the publication take turns. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly open: (options: DatabaseOptions) => Database,
    private readonly bind: (database: Database, entry: IndexEntry) => Promise<Feed>,
    private readonly reader: LogReader,
  ) {
    this.database = open({ purpose: `capture ${reader.run.id}`, maxConnections: 2, urgent: true, primary: 'require' });
    this.behindSince = reader.behindSince;
  }

  async claim(bindAll: (source: Pick<Source, 'bind'>) => Promise<Feed[]>): Promise<void> {
    // Preflight must be able to look at a standby, to say that it is one.
    const any = this.open({ purpose: `run ${this.reader.run.id}`, primary: 'prefer' });
    const entries = async (): Promise<BoundEntry[]> =>
      boundOf(await bindAll({ bind: (entry) => this.bind(any, entry) }));
    const stream = await claimStream(this.reader, any, entries).finally(() => any.close());
    this.stream = (await claimSlot(this.reader, this.database, stream)).stream;
  }

  async admit(feeds: Feed[], options?: { lenient: boolean }): Promise<string> {
    const { database, stream } = this;
    await this.inTurn(() => publishEntries(database, boundOf(feeds), stream.publication)).catch((error: unknown) => {
      if (!options?.lenient || toReport(error).code !== 'preflight') throw error;
    });
    return takeFingerprint(database, await watchesOf(database, boundOf(feeds), stream.publication), stream.publication);
  }

  async follow(generationId: number, feeds: Feed[]): Promise<Unfollowed[]> {
    const name = this.stream.publication;
    const watches = await watchesOf(this.database, boundOf(feeds), name);
    const publication = await this.database.read((client) => readPublication(client, name));
    const unfollowed: Unfollowed[] = [];
    const followed = watches.map((watch) => {
      const byPass = new Set<number>();
      for (const member of watch.route.followed ? [] : watch.members) {
        const check = checkMember(member, watch.route) ?? checkPublished(member, name, publication);
        if (!check) continue;
        byPass.add(member.oid);
        unfollowed.push({ entry: watch.entry, reason: check.message, remedy: check.remedy, sql: check.sql });
      }
      return { ...watch, generationId, byPass };
    });
    this.watches.set(generationId, followed);
    this.indexByTable();
    return uniqBy(unfollowed, ({ entry, reason }) => entry + reason);
  }

  async awaitOpenWrites(signal: AbortSignal, onSlow: (obstacle: PassingError) => Promise<void>): Promise<void> {
    const slot = await readSlot(this.database, this.stream.slot);
    if (!slot || slot.lost || slot.confirmed === 0n)
      throw new PassingError('source_unavailable', 'The replication slot is being made again.');
    await outwaitTransactions(this.database, signal, onSlow);
  }

  async unfollow(generationIds: number[], { shrink }: { shrink: boolean }): Promise<void> {
    const tables = generationIds.flatMap((id) => this.watches.get(id) ?? []).flatMap(({ members }) => members);
    for (const id of generationIds) this.watches.delete(id);
    this.indexByTable();
    const unread = shrink ? uniqBy(tables, ({ oid }) => oid).filter(({ oid }) => !this.byTable.has(oid)) : [];
    for (const table of unread) {
      const drop = alterPublicationSql(this.stream.publication, 'drop', [table]);
      // A table that stays published costs only traffic, so a role that may not drop it, or a lock, is no trouble.
      await this.inTurn(() => this.database.change(drop)).catch(() => undefined);
    }
  }

  async changeSince(generationId: number, fingerprint: string): Promise<string | undefined> {
    const watches = this.watches.get(generationId);
    return (
      watches && changeBetween(fingerprint, await takeFingerprint(this.database, watches, this.stream.publication))
    );
  }

  protectWrites(): Promise<string | undefined> {
    return this.inTurn(() => protectWrites(this.database, this.stream.publication));
  }

  async retainedBytes(): Promise<number | undefined> {
    return (await readSlot(this.database, this.stream.slot))?.retainedBytes;
  }

  close(): Promise<void> {
    return this.database.close();
  }

  async *read(signal: AbortSignal): AsyncIterable<LogItem> {
    try {
      yield* this.readFrom(await this.ensureSlot(), signal);
    } catch (error) {
      if (toReport(error).code === REWOUND) this.fault = WENT_BACK;
      if (databaseError(error)?.code === UNDEFINED_OBJECT && this.isReading)
        this.fault = missed('publication was dropped');
      throw error;
    } finally {
      this.isReading = false;
      this.behindSince ??= Date.now();
    }
  }

  /** The gap is recorded before the new slot is made, so that no generation is left believing in the old one. */
  private async ensureSlot(): Promise<Start> {
    const { database, reader } = this;
    const { stream, slot } = await claimSlot(reader, database, this.stream);
    this.stream = stream;
    const publication = await database.read((client) => readPublication(client, stream.publication));
    let { fault } = this;
    if (!slot || slot.lost) fault = missed(slot ? 'slot was invalidated' : 'slot was dropped');
    else if (slot.current < (stream.acknowledged ?? 0n)) fault = WENT_BACK;
    else if (!publication) fault = missed('publication was dropped');
    else if (!fault) return slot;

    await dropSlot(database, stream.slot);
    await whileHeld(reader.store.db, reader.run, async (tx) => {
      await reader.onGap(tx, 'changes', fault, new Date(this.behindSince ?? Date.now()));
      await updateStream(tx, stream, NO_POSITION);
    });
    await this.inTurn(() => publishEntries(database, [], stream.publication));
    const start = await createSlot(database, stream.slot);
    this.stream = await whileHeld(reader.store.db, reader.run, (tx) =>
      updateStream(tx, stream, { acknowledged: start, lastCommitPosition: start }),
    );
    this.fault = undefined;
    return { confirmed: start, current: start };
  }

  private async *readFrom(slot: Start, stopping: AbortSignal): AsyncIterable<LogItem> {
    const { reader, stream } = this;
    const changes = new Changes((oid) => this.byTable.get(oid) ?? []);
    const doorbell = new Doorbell();
    const history = new History(stream, slot.confirmed);
    const { failed, acknowledge, resume, close } = await openChangeStream(this.database, {
      ...stream,
      silenceMs: reader.timings.leaseMs,
      mayRead: reader.mayRead,
      onMessage(message) {
        if (!history.agreesWith(message)) throw new PassingError(REWOUND, WENT_BACK);
        changes.add(message);
        if (changes.full || message.type === 'commit' || message.type === 'keepalive') doorbell.ring();
        return !changes.full;
      },
    });
    const broken = new AbortController();
    failed.catch((error: unknown) => broken.abort(error));
    const signal = AbortSignal.any([stopping, broken.signal]);

    const began = stream.acknowledged ?? slot.confirmed;
    let [reached, recorded, recordedAt] = [0n, 0n, 0];
    /** Only with the keys and the position committed in the app's database may the source forget the changes. */
    async function record(): Promise<void> {
      if (reached === recorded || !history.proven) return;
      if (!(await recordPosition(reader.store.db, reader.run, stream, history.position)))
        throw new Interruption('lost');
      [recorded, recordedAt] = [reached, Date.now()];
      acknowledge(recorded);
    }

    // Oldest first. Each gives one item in turn, so that a fan-out does not hold up the changes behind it.
    const open: OpenBatch[] = [];
    this.isReading = true;
    try {
      for (;;) {
        if (open.length === 0) await doorbell.wait(RECORD_EVERY_MS, signal);
        signal.throwIfAborted();
        if (open.filter(({ items }) => items).length < MAX_OPEN_BATCHES) {
          const batch = changes.take();
          resume();
          if (batch.xids.size > 0)
            open.push({
              ...pick(batch, ['position', 'lastCommit', 'oldestCommit']),
              items: this.itemsOf(batch, signal),
            });
          else if (batch.position) open.push(pick(batch, ['position', 'lastCommit']));
        }
        this.behindSince = open[0]?.oldestCommit?.getTime() ?? this.behindSince;
        for (const batch of open.toReversed()) {
          const next = await batch.items?.next();
          if (next?.done === false) yield next.value;
          else batch.items = undefined;
        }
        // The position passes a batch only when that, and all before it, are stored.
        while (open[0] && !open[0].items) {
          history.advance(open[0]);
          reached = open.shift()!.position ?? reached;
        }
        if (Date.now() - recordedAt >= RECORD_EVERY_MS) await record();
        if (reached >= slot.current && open.length === 0) this.behindSince = changes.batch.oldestCommit?.getTime();
        // Connecting is no recovery: a stream may fail at the same change every time.
        if (reached > began || reached >= slot.current) yield { type: 'progress' };
      }
    } catch (error) {
      throw signal.reason ?? error;
    } finally {
      await Promise.allSettled(open.map(({ items }) => items?.return(undefined)));
      await record().catch(() => undefined);
      await close();
    }
  }

  private async *itemsOf(batch: ChangeBatch, signal: AbortSignal): AsyncGenerator<LogItem> {
    const changedAt = batch.oldestCommit;
    await awaitVisible(this.database, batch.xids, signal);
    for (const [generationId, reason] of batch.gaps)
      yield { type: 'gap', generationId, reason, changedAt, truncated: batch.truncated.has(generationId) };
    for (const [{ generationId, entry, route }, links] of sortBy([...batch.links], [([, { size }]) => size])) {
      let found = 0;
      const item = { type: 'keys', generationId, entry, changedAt } as const;
      try {
        for await (const { keys, unreadable } of keysOfLinks(this.database, route, [...links])) {
          if (unreadable.length > 0) yield { ...item, keys: [], unreadable };
          found += keys.length;
          for (const some of chunk(keys, KEYS_PER_ITEM)) {
            signal.throwIfAborted();
            yield { ...item, keys: some, unreadable: [], burst: found > SMALL_CHANGE_KEYS };
          }
        }
      } catch (error) {
        // One index whose tables no longer fit must not hold the log back for the others.
        if (!isFinal(error)) throw error;
        yield { type: 'gap', generationId, reason: publicWords(error) };
      }
    }
  }

  private indexByTable(): void {
    this.byTable = new Map();
    for (const watch of [...this.watches.values()].flat()) {
      for (const { oid } of watch.members) this.byTable.set(oid, [...(this.byTable.get(oid) ?? []), watch]);
    }
  }
}

/** A log is only ever given the feeds of its own source. */
function boundOf(feeds: Feed[]): BoundEntry[] {
  return feeds.map((feed) => (feed as PostgresFeed).bound);
}
