/** How the compiler derives a document's id. */
export type IdRule =
  /** An entry with no key: the writer or the server makes one up. */
  | { from: 'none' }
  /** The text of a top-level leaf, as it stands. A document whose value is null or breaks the limits is rejected. */
  | ({ from: 'field'; field: string } & IdLimits)
  /** The source key, encoded with `k--` or `h--` where it would be ambiguous or break the limits. */
  | ({
      from: 'key';
      /** The entry's name, when several entries share the index. */
      prefix?: string;
      /** Also written into the document, first and as a string, under this name. It replaces a field of that name. */
      attribute?: string;
    } & IdLimits);

export interface IdLimits {
  maxBytes: number;
  /** A pattern, valid in Postgres and in JavaScript, that the whole id must match. The empty id is never legal. */
  legal?: string;
}

/** Everything that the SQL compiler needs to know of an engine. */
export interface Encoding {
  id: IdRule;
  /** `omit` leaves out null keys at every depth, inside `json` values too, and null elements of typed arrays. */
  nulls: 'write' | 'omit';
  /** For dates and timestamps whose field names no `format`. */
  timeFormat: 'iso' | 'unix';
  /** `{ "lat", "lon" }` or `[lat, lon]`. */
  point: 'object' | 'array';
  /** The first top-level point is also written under this name, as `{ "lat", "lng" }` or null. */
  geoAttribute?: string;
}

/** What stdout and OpenSearch take. */
export const PLAIN_ENCODING = {
  id: { from: 'key', maxBytes: 512 },
  nulls: 'write',
  timeFormat: 'iso',
  point: 'object',
} as const satisfies Encoding;
