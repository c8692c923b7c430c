export const LIMITS = {
  fileBytes: 2 * 1024 * 1024,
  /** Keys and values of a file or a request, with aliases expanded. A field takes about seven. */
  keysAndValues: 250_000,
  /** Punctuation, indentation, line ends and comments too. A pipeline has about three for each key or value. */
  fileTokens: 1_000_000,
  /** Per index entry, at all levels together. */
  fields: 2000,
  /** Levels of objects and relations below the root. */
  depth: 8,
  /** Per index entry. The time that Postgres takes to plan a query grows with the cube of its joins. */
  relations: 150,
  /** Distinct columns, expressions and relation fields of one object's row. Postgres's rows hold 1,664 values. */
  rowValues: 1600,
  filterDepth: 8,
  hops: 8,
  /** The highest `maxDepth` of a `repeat`. */
  treeDepth: 1000,
  pathSteps: 32,
  indexes: 500,
  destinations: 16,
  nameLength: 255,
  sqlLength: 10_000,
  listValues: 10_000,
  synonymGroups: 10_000,
  synonymsInGroup: 50,
  rankFields: 8,
  /** Per index entry. */
  searchTests: 200,
  queryLength: 1000,
  topHits: 100,
  /** Of `forEach`. Each combination of values counts as one of the `indexes`. */
  variables: 3,
  variableValues: 200,
  /** Of one row. */
  passages: 10_000,
} as const;
