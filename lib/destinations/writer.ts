import type { ConnectionTest, EngineType } from '@/lib/model/connections/connection';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { BuiltDocument, Key, Rejection } from '@/lib/model/documents/document';
import type { AlteredFields } from '@/lib/model/engines/comparable';
import type { ExistingIndex, IndexPlan, Swap } from '@/lib/model/engines/definition';
import type { Referrer } from '@/lib/model/engines/load-refusal';
import type { Sort } from '@/lib/model/engines/search-settings';
import type { PassingError } from '@/lib/model/errors';

/** An upsert has a body; a delete has none. `isNew` says that the index cannot hold the id yet. */
export type Operation = (BuiltDocument & { isNew?: true }) | { key: Key; id: string; body?: undefined };

/** The plan's own name, or an index beside it: a staging index, a held one or the previous one. */
export interface WriteTarget {
  plan: IndexPlan;
  name: string;
  staging: boolean;
}

/** What became of one request. Every operation in neither list is confirmed. */
export interface WriteResult {
  rejected: Rejection[];
  /** Refused for now, as by a 429 for one item. */
  retry: Operation[];
  /** The engine's words for that. */
  retryReason?: string;
  /** How many of the confirmed deletes found no document. Left out when none. */
  absent?: number;
}

/** A passing failure, and the wait before the next attempt. */
export interface Retry {
  error: PassingError;
  /** 1 for the first. */
  retry: number;
  delayMs: number;
}

export interface IndexedDocument {
  id: string;
  /** JSON text, with every digit that the engine gave. */
  body: string;
}

export interface Reading {
  query?: string | JsonObject;
  signal: AbortSignal;
  onTotal?(documents: number): void;
}

export interface SearchRequest {
  query: string;
  /** Values that hits must have one of, by dotted field name. */
  filters?: Record<string, string[]>;
  /** Both ends are included. */
  ranges?: { field: string; min?: number; max?: number }[];
  /** In place of relevance. */
  sort?: Sort;
  limit: number;
  /** From 1. */
  page?: number;
  /** For a screen: with facets, and with the words that matched. */
  detailed?: boolean;
}

export interface Hit extends IndexedDocument {
  /** The document's own words that the engine matched, by dotted field name. */
  matches: { field: string; words: string[] }[];
}

export interface SearchResult {
  total: number;
  /** The engine stopped counting, so there may be more. */
  totalIsLowerBound?: boolean;
  tookMs: number;
  hits: Hit[];
  facets: { field: string; values: { value: string; count: number }[] }[];
  /** The same query as a command, with a variable in place of the key. */
  curl: string;
}

/**
 * The seam to an engine. A call makes one attempt: it throws `PassingError` where trying again may help, and
 * `IndexloomError` where it cannot. Every call but `write` is safe to repeat after a crash or a lost reply.
 */
export interface Writer {
  readonly type: EngineType;
  /** Names the server, without secrets. Ownership of an index is recorded against it. */
  readonly address: string;
  /** How long a confirmed write may take to show in reads, for an engine whose nodes answer before they have it. */
  readonly lagMs?: number;
  test(): Promise<ConnectionTest>;
  /** Its count includes confirmed writes. `gently` gives what searches see instead, and hurries no refresh. */
  inspect(name: string, how?: { gently?: boolean }): Promise<ExistingIndex | undefined>;
  /** What comparisons must leave out of this index's documents. By default nothing. */
  alteredFields?(target: WriteTarget): Promise<AlteredFields>;
  /** The other indexes that serve, and whose documents refer to this one's. */
  referrers?(name: string): Promise<Referrer[]>;
  /** Creates an index to be written under its own name. `token` is the generation's. */
  create(plan: IndexPlan, token: string): Promise<void>;
  /** Adds new fields to an existing index where the engine allows, and names an incompatible change. */
  extend(plan: IndexPlan, existing: ExistingIndex): Promise<void>;
  /** Sets these paths of a `diff` back to what the plan says, as far as the engine can on an index that serves. */
  restoreSettings?(plan: IndexPlan, paths: string[]): Promise<void>;
  /** Takes the index that serves from one plan's settings to another's, where its engine `tunes` them. */
  tune(from: IndexPlan, to: IndexPlan): Promise<void>;
  stagingName(name: string, token: string): string;
  /**
   * Creates a staging index. With `carryOver`, settings of the present index that Indexloom never wrote are
   * kept: those that are neither in the plan nor in `written`, the mapping of the generation being replaced.
   * It gives a warning for each that it could not keep. Indexes that were named by one token refer to each other.
   */
  createStaging(plan: IndexPlan, stagingName: string, carryOver?: { written?: JsonObject }): Promise<string[]>;
  /**
   * Ids are distinct within one call. A missing index is `index_missing`, and is never created. `onRetry` hears of
   * failures while waiting for a write that the engine has accepted.
   */
  write(
    target: WriteTarget,
    operations: Operation[],
    signal: AbortSignal,
    onRetry?: (retry: Retry) => void,
  ): Promise<WriteResult>;
  /** Makes what was written searchable, restores a staging index's settings, and counts the documents. */
  refresh(target: WriteTarget, signal: AbortSignal): Promise<number>;
  /** Changes nothing. */
  planSwap(name: string, incoming: string): Promise<Swap>;
  /** Makes the swap atomically, and once however often it is called. The outgoing index can be written as a staging one. */
  activate(swap: Swap): Promise<void>;
  /** Drops an index that stands beside this name, unless it turns out to be the one that serves. */
  discard(name: string, beside: string): Promise<void>;
  /** Drops the staging indexes of this name, but for those in `keep` and the one that is live. */
  dropLeftovers(name: string, keep: string[]): Promise<void>;
  clear(name: string): Promise<void>;
  drop(name: string): Promise<void>;
  /** Every document, in pages of bounded size. Confirmed writes are included. */
  scan(target: WriteTarget, signal: AbortSignal): AsyncIterable<IndexedDocument[]>;
  /** The names that searches use: aliases, and indexes that have none. None of those that stand beside one. */
  list(): Promise<string[]>;
  /**
   * The documents of any index that match a filter in the engine's own language, for a pipeline that reads it. It
   * changes nothing, and throws `read_cut_short` in place of ending early. `onTotal` hears first how many there are.
   */
  read(name: string, reading: Reading): AsyncIterable<IndexedDocument[]>;
  /** Those of the ids that exist. Confirmed writes are included. */
  get(target: WriteTarget, ids: string[]): Promise<IndexedDocument[]>;
  search(target: WriteTarget, request: SearchRequest): Promise<SearchResult>;
  /** A JavaScript module that searches as `search` does, with the engine's own client. */
  snippet(plan: IndexPlan): string;
  /** Ends every request and every wait. What the engine has accepted goes on. */
  close(): Promise<void>;
}
