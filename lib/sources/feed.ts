// All that the sync core knows of a source. It never learns what kind of source is behind these.
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { BuiltDocument, Key, Rejection } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { Explanation } from '@/lib/model/documents/preview';
import { toReport, type IndexloomError, type PassingError, type Path, type Problem } from '@/lib/model/errors';
import type { Unfollowed } from '@/lib/model/runs/patrol';
import type { PreflightCheck } from '@/lib/model/runs/preflight';
import type { Timings } from '@/lib/model/runs/timings';
import type { Lease } from '@/lib/store/runs/lifecycle';
import type { EventLevel } from '@/lib/store/runs/log';
import type { Db, StoreContext } from '@/lib/store/store';

/** The code of the error with which every call fails once the source's address leads to another database. */
export const SOURCE_REPLACED = 'source_replaced';

export interface Source {
  /** Reads no rows. An entry that does not fit gives a feed with `problems`, and does not throw. */
  bind(entry: IndexEntry): Promise<Feed>;
  origin(): Promise<Origin>;
  /** Of each entry's root table, where that exists. */
  numberColumns(entries: IndexEntry[]): Promise<(NumberedColumns | undefined)[]>;
  openLog(reader: LogReader): ChangeLog;
  /** Returns once the pipeline's live run has captured every change so far, or else when the signal is aborted. */
  awaitCapture(db: Db, pipelineId: string, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** A column keeps its number through a rename, for as long as its table keeps its own. */
export interface NumberedColumns {
  table: number;
  columns: [name: string, number: number][];
}

/** Where some documents were read from, and how far that database had come. */
export interface Origin {
  address: string;
  database: string;
  /** Set where policies decide what the role sees. */
  role?: string;
  /** The end of the log, as a decimal number, and the branch of history that it is on. A standby names no branch. */
  position: string;
  timeline: string | null;
  /** The oldest transaction that was still open. */
  horizon: string;
}

export function sameSource(one: Origin, other: Origin): boolean {
  return one.address === other.address && one.database === other.database && one.role === other.role;
}

/** Whether `now` is the same database later on, and not a backup of it or a standby that took over. */
export function continues(before: Origin, now: Origin): boolean {
  return sameSource(before, now) && before.timeline === now.timeline && BigInt(now.position) >= BigInt(before.position);
}

/** The documents of one entry. */
export interface Feed {
  /** With `allColumns` expanded, and the key filled in: `[]` where there is none. */
  readonly entry: IndexEntry & { key: string[]; fields: Field[] };
  /** An error among these keeps any document from being built. Paths start at the entry. */
  readonly problems: Problem[];
  /** The columns that `allColumns` passed over because they look secret. */
  readonly secretColumns: string[];
  /** True when a key has one spelling, so that two different keys are never one document. */
  readonly hasPlainKey: boolean;
  readonly cursors: Cursors & {
    /** Whether they can be followed. */
    check(): PreflightCheck[];
    /** What they do not show. */
    readonly unfollowed: Unfollowed[];
  };
  /** The columns that are compared with the clock, as cursors: they give the rows whose time has come. */
  clocks(): Promise<Cursors>;
  /** The parts of the entry whose changes neither a log nor a cursor can show. */
  unfollowed(): Promise<Unfollowed[]>;
  /** What `indexloom check` says of the entry. */
  check(): Promise<Problem[]>;
  /** Throws, naming the value, where two documents would share a key or an id. */
  assertUnique(encoding: Encoding): Promise<void>;
  ranges(encoding: Encoding, options?: RangeOptions): Promise<Ranges>;
  /** Builds each selected document once. A key with no row, or whose row is filtered out, gives nothing. */
  build(encoding: Encoding, selection: Selection, signal?: AbortSignal): AsyncIterable<Built[]>;
  /** What `build` would give for a range, as `documentHash` sums it up. */
  hashes(encoding: Encoding, range: KeyRange, signal?: AbortSignal): AsyncIterable<Hashed[]>;
  /** Those of the keys that give a document or a rejection, as the source spells them. */
  existing(keys: Key[]): Promise<Set<Key>>;
  /** The id that each key's first document has or had. It works for deleted rows, and leaves out keys that can have none. */
  ids(encoding: Encoding, keys: Key[]): Promise<Map<Key, string>>;

  // The rest is for people who look at documents. It reads little, however large the source is.

  /** The documents of the first rows. Past `timeoutMs` it throws: see `ranOutOfTime`. */
  first(encoding: Encoding, rows: number, timeoutMs?: number): AsyncIterable<Built[]>;
  /** The keys of up to this many rows from each end, since old rows and new ones often differ. */
  sample(atEachEnd: number): Promise<Key[]>;
  /** The nearest key on that side that has a document. */
  neighbour(key: Key, side: '<' | '>'): Promise<Key | undefined>;
  /** The rule that keeps a row out of the index, where there is such a row. Its path starts at the entry. */
  exclusion(key: Key): Promise<Path | undefined>;
  /** The query that a load begins with, and how the source would run it. */
  explain(encoding: Encoding): Promise<Explanation>;
}

/** Keys above `after`, up to and including `upTo`. With neither it is everything. */
export interface KeyRange {
  after?: Key;
  upTo?: Key;
}

/** Some rows of an entry that has no key, in no promised order. */
export interface Slice {
  offset: number;
  limit: number;
}

export type Selection = KeyRange | { keys: Key[] } | Slice;

export interface Ranges {
  /** In key order. The first and the last are open, so every key that may ever exist is in exactly one. */
  ranges: KeyRange[];
  /** How many documents there are now. Without `exactCount`, an estimate where counting takes over a few seconds. */
  expected: number;
}

export interface Hashed {
  key: Key;
  id: string;
  hash: string;
  /** As in `BuiltDocument`. */
  next?: string;
}

export interface RangeOptions {
  /** Fixes the rows in a range. Otherwise that follows from the size of some documents. */
  pageSize?: number;
  exactCount?: boolean;
}

export interface FoundKeys {
  keys: Key[];
  /** Keys that UTF-8 cannot express, with their odd bytes escaped. No document can have one. */
  unreadable: Key[];
}

/** How far each cursor has been read, under the cursor's name. */
export type CursorValues = Record<string, string | null>;

/** The columns by which an incremental run finds changed rows. */
export interface Cursors {
  readonly names: string[];
  read(): Promise<CursorValues>;
  /** The keys of documents that read a row which has changed since `last` was read, at `origin`. */
  changedSince(last: CursorValues, origin?: Origin): AsyncIterable<FoundKeys>;
}

/** One live run's hold on the source's log of changes. */
export interface ChangeLog {
  /** Whether `read` is connected. */
  readonly isReading: boolean;
  /** Since when a change may have gone uncaptured, in epoch milliseconds. */
  readonly behindSince: number | undefined;
  /** Finds the pipeline's place in the log, or makes one after checking the feeds that `bindAll` gives. Comes first. */
  claim(bindAll: (source: Pick<Source, 'bind'>) => Promise<Feed[]>): Promise<void>;
  /**
   * Has the source log what these feeds read, and gives a fingerprint of all that the log cannot show. It throws if
   * that needs someone's help, unless it is `lenient`.
   */
  admit(feeds: Feed[], options?: { lenient: boolean }): Promise<string>;
  /** From now on, `read` tells this generation of its changes. Gives the tables for which it cannot tell of all. */
  follow(generationId: number, feeds: Feed[]): Promise<Unfollowed[]>;
  /** Returns once every change that a query cannot see yet is certain to come through the log. */
  awaitOpenWrites(signal: AbortSignal, onSlow: (obstacle: PassingError) => Promise<void>): Promise<void>;
  /** With `shrink`, the source also stops logging the tables that nothing else reads. */
  unfollow(generationIds: number[], options: { shrink: boolean }): Promise<void>;
  /** Ends only by throwing. The source may forget a change once the item after it has been asked for. */
  read(signal: AbortSignal): AsyncIterable<LogItem>;
  /** What has changed since the fingerprint was taken, in words. */
  changeSince(generationId: number, fingerprint: string): Promise<string | undefined>;
  /** Undoes anything of ours that has begun to fail the application's writes, and says what it did. */
  protectWrites(): Promise<string | undefined>;
  retainedBytes(): Promise<number | undefined>;
  close(): Promise<void>;
}

export type LogItem =
  /** These documents may have changed. In a `burst` many more have, and other changes come in between. */
  | ({ type: 'keys'; generationId: number; entry: string; changedAt?: Date; burst?: boolean } & FoundKeys)
  /** Something happened that the log cannot give as keys. `truncated` says that it deleted documents. */
  | { type: 'gap'; generationId: number; reason: string; changedAt?: Date; truncated?: boolean }
  /** Reading has moved forward, or has caught up. */
  | { type: 'progress' };

/** The live run, as its log needs it. The callbacks take a transaction, to commit together with the log's own record. */
export interface LogReader extends StoreContext {
  run: Lease & { pipelineId: string };
  pipelineName: string;
  /** The stored connection of the source. */
  sourceId: string;
  /** Since when changes may have gone uncaptured, as far as the run's last holder knew. */
  behindSince: number | undefined;
  timings: Timings;
  signal: AbortSignal;
  /** False once the run may have passed to another worker, which will need the log. */
  mayRead(): boolean;
  log(level: EventLevel, message: string): Promise<void>;
  /** Every generation may have missed changes. What was lost may also be our own records, or the source itself. */
  onGap(tx: Db, lost: 'changes' | 'records' | 'source', reason: string, since?: Date): Promise<void>;
  /** The same database answers at a new address. */
  onNewAddress(tx: Db, database: string, from: string, to: string): Promise<void>;
  /** This install is a copy whose original is reading the log, so the run must end and touch nothing. */
  onCopy(tx: Db, error: IndexloomError): Promise<void>;
}

export type Built = BuiltDocument | Rejection;

/** Whether a read ended at its time limit: the source's own, or that of an `AbortSignal.timeout`. */
export function ranOutOfTime(error: unknown): boolean {
  return error instanceof DOMException ? error.name === 'TimeoutError' : toReport(error).code === 'source_timeout';
}
