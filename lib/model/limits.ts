export const LIMITS = {
  fileBytes: 2 * 1024 * 1024,
  /** Per index entry, at all levels together. */
  fields: 2000,
  /** Levels of objects and relations below the root. */
  depth: 8,
  filterDepth: 8,
  hops: 8,
  indexes: 500,
  destinations: 16,
  nameLength: 255,
  sqlLength: 10_000,
  listValues: 10_000,
} as const;
