/** The text of each key column as a compact JSON array, such as `["7","3"]`. It never passes through a number. */
export type Key = string;

export function toKey(parts: readonly string[]): Key {
  return JSON.stringify(parts);
}

export function keyParts(key: Key): string[] {
  return JSON.parse(key) as string[];
}

/** A document as Postgres built it. `key` and `id` are empty where the entry has no key. */
export interface BuiltDocument {
  key: Key;
  id: string;
  /** One line of JSON in the destination's encoding. */
  body: Uint8Array;
  /** On a row's last passage: the id that one more would have. */
  next?: string;
}

/** A document that could not be built, or that the engine refused. */
export interface Rejection {
  key: Key;
  id: string;
  /** Stable for one kind of fault, so that rejections can be grouped by it. */
  code: string;
  reason: string;
  /** The dotted path of the field at fault, where it is known. */
  field?: string;
  /** JSON text, where there is any to show. */
  document?: string;
}

export function isRejection(built: BuiltDocument | Rejection): built is Rejection {
  return 'reason' in built;
}
