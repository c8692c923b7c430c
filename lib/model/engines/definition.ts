import type { EngineType } from '../connections/connection';
import type { Destination } from '../definition/destination';
import type { IndexEntry } from '../definition/pipeline';
import type { JsonObject } from '../definition/primitives';
import type { LeafShape } from '../definition/shape';
import type { Encoding } from '../documents/encoding';
import type { Problem } from '../errors';

/** An entry with `allColumns` expanded. `key` is the source key; without a database it may be unknown. */
export type MappedEntry = IndexEntry;

/** One index of one destination, with the entries that fill it. */
export interface IndexTarget {
  /** The name that searches use. */
  name: string;
  destination: Destination;
  entries: MappedEntry[];
}

/** What the engine holds under an index's name. */
export interface ExistingIndex {
  /** Where the documents are: the target of the alias, or the name itself. */
  physicalName: string;
  /** See `Swap`. */
  mark?: string;
  documents: number;
  /** Only after a gentle look: the index is set to show writes late, and the count may lack some. */
  countLags?: true;
  /** In the same form as a derived mapping. */
  mapping: JsonObject;
}

/** One change of the index that a name reaches. It is recorded before it is made, so that any worker can finish it. */
export interface Swap {
  name: string;
  /** Where the index that is to serve stands now. */
  incoming: string;
  /** Where the one that it replaces stands afterwards. Absent when there is none, or the swap itself must drop it. */
  outgoing?: string;
  /** Tells the incoming index under either name, for an engine that swaps by exchanging names. */
  mark?: string;
}

export interface IndexPlan extends IndexTarget {
  /** Exactly what the engine is sent, once the writer has read the references in it. */
  mapping: JsonObject;
  /** One for each entry, in order. */
  encodings: Encoding[];
  /** Choices that users should see, such as which primary-key rule applied. */
  notes: string[];
  /** Paths start at the entry's position in `entries`, or at `destination` for one of its keys. */
  problems: Problem[];
}

export interface MappingDifference {
  path: string;
  change: 'added' | 'removed' | 'changed';
  /** False when the existing index cannot take documents of the new mapping. */
  compatible: boolean;
  existing?: string;
  derived?: string;
}

/** A value in a mapping, as JSON text, with the object keys that lead to it. */
export interface MappingPart {
  names: string[];
  value: string;
}

export type BatchDefaults = Required<
  Pick<Destination, 'batchSize' | 'maxBatchBytes' | 'flushIntervalMs' | 'concurrency'>
>;

/** All that is known of an engine without a server. Pure, and safe in the browser. */
export interface EngineDefinition {
  type: EngineType;
  label: string;
  /** False for an engine that keeps nothing: it has no index to own, swap, count, search or verify. */
  stores: boolean;
  /** Whether an existing index decides which field is the id, so that even a preview must ask the engine. */
  adoptsIds?: true;
  /** Whether it takes an entry's `routing`. */
  routes?: true;
  /** The destination keys that only this engine reads. */
  optionKeys: (keyof Destination)[];
  batchDefaults: BatchDefaults;
  /** Applied to a derived index name. */
  foldName(name: string): string;
  /** What an index's name must be like, when this one is not. */
  nameRule(name: string): string | undefined;
  plan(target: IndexTarget, existing?: ExistingIndex): IndexPlan;
  diff(derived: JsonObject, existing: JsonObject): MappingDifference[];
  /** Whether an index can go from one derived mapping to another while it serves, keeping its documents. */
  tunes(from: JsonObject, to: JsonObject): boolean;
  /** The mapping that takes that step back. It has what was set in the engine where only `to` says anything. */
  beforeTuning?(from: JsonObject, to: JsonObject, existing: JsonObject): JsonObject;
  /** What else decides the answers of its searches, and is not in its mapping. */
  outsideMapping?(plan: IndexPlan): unknown;
  /** Whether it gives a document back as the very text that it was sent, so that most need no `normalize`. */
  keepsText?: true;
  /** Whether a difference at this path is from something that the mapping sets. By default every one is. */
  owns?(derived: JsonObject, path: string): boolean;
  /** The other indexes whose documents this mapping's refer to. The engine ties each reference to one physical index. */
  references?(mapping: JsonObject): string[];
  /** What becomes of a number in this field that a double cannot hold, where that can harm. */
  inexactNumber?(leaf: LeafShape): string | undefined;
  /** Whether a part of a derived mapping is about the field with these names, or about one inside it. */
  concerns(part: MappingPart, field: string[]): boolean;
  /** False when this destination's writes are accepted without being confirmed. */
  confirms(destination: Destination): boolean;
  /**
   * A document in a form that survives the engine: equal for what was sent and what is read back, and unequal
   * once a value has really changed. Takes and gives JSON text, with keys sorted.
   */
  normalize(document: string): string;
}

/** The names of the other indexes that this one's documents refer to. */
export function referencesOf(engine: EngineDefinition, target: IndexTarget): string[] {
  return engine.references?.(engine.plan(target).mapping).filter((name) => name !== target.name) ?? [];
}
