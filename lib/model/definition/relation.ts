import { z } from 'zod';
import { LIMITS } from './limits';
import { exactName, filterValue, sqlText } from './primitives';

export const COMPARISONS = ['eq', 'neq', 'lt', 'lte', 'gt', 'gte', 'like', 'ilike'] as const;

const columnFilterSchema = z.discriminatedUnion('op', [
  z.strictObject({ column: exactName, op: z.enum(COMPARISONS), value: filterValue }),
  z.strictObject({
    column: exactName,
    op: z.enum(['in', 'not_in']),
    value: z.array(filterValue).max(LIMITS.listValues),
  }),
  z.strictObject({ column: exactName, op: z.literal('between'), value: z.tuple([filterValue, filterValue]) }),
  z.strictObject({ column: exactName, op: z.enum(['is_null', 'is_not_null']) }),
]);
export type ColumnFilter = z.infer<typeof columnFilterSchema>;

// Filters and relations contain each other, so their recursive parts are typed by hand.
export type Filter = ColumnFilter | { raw: string } | { any: Filter[] } | { not: Filter } | { exists: Relation };
export type Repeat = z.infer<z.ZodObject<typeof repeatKeys>> & { filters?: Filter[] };
type Joined = z.infer<z.ZodObject<typeof joinKeys>> & { filters?: Filter[]; repeat?: Repeat };
export type Hop = Joined & { orderBy?: Order[] };
export type Relation = Joined & { through?: Hop | Hop[]; when?: Filter[] };

export const filterSchema: z.ZodType<Filter, Filter> = z
  .lazy(() =>
    z.union([
      columnFilterSchema,
      z.strictObject({ raw: sqlText }),
      z.strictObject({ any: z.array(filterSchema).min(1) }),
      z.strictObject({ not: filterSchema }),
      z.strictObject({ exists: z.strictObject(relationKeys) }),
    ]),
  )
  .meta({ id: 'Filter' });

export const filtersSchema = z.array(filterSchema);

export const orderSchema = z.strictObject({
  column: exactName,
  direction: z.enum(['asc', 'desc']).optional(),
  nulls: z.enum(['first', 'last']).optional(),
});
export type Order = z.infer<typeof orderSchema>;

/** The key of an object, or a position in an array. */
const pathStep = z.union([exactName, z.int()]);

const matchKeys = {
  /** Columns of the nearer table, to columns of the farther one. */
  match: z.record(exactName, exactName).refine((match) => Object.keys(match).length > 0, 'Name a pair of columns'),
  /** Where the key lies in a JSON column of `match`, under that column's name. */
  matchPath: z.record(exactName, z.union([exactName, z.array(pathStep).max(LIMITS.pathSteps)])).optional(),
};

/** The columns by which two tables are joined. */
export type Matching = z.infer<z.ZodObject<typeof matchKeys>>;

export const DEFAULT_MAX_DEPTH = 32;

const repeatKeys = {
  ...matchKeys,
  /** In levels, of which the rows that the hop itself reaches are the first. */
  maxDepth: z.int().min(1).max(LIMITS.treeDepth).optional(),
  farthestFirst: z.boolean().optional(),
};

const joinKeys = {
  table: exactName,
  schema: exactName.optional(),
  ...matchKeys,
  /** A rising column of the farther table, by which incremental runs find its changed rows. */
  cursor: exactName.optional(),
};

const joinedKeys = {
  ...joinKeys,
  /** From each row reached, joins the same table again. Its `filters` end the walk; the hop's only leave rows out. */
  repeat: z.strictObject({ ...repeatKeys, filters: filtersSchema.optional() }).optional(),
  filters: filtersSchema.optional(),
};

const hopSchema = z.strictObject({ ...joinedKeys, orderBy: z.array(orderSchema).optional() });

export const throughSchema = z.union([hopSchema, z.array(hopSchema).min(1).max(LIMITS.hops)]);

export const relationKeys = {
  through: throughSchema.optional(),
  ...joinedKeys,
  /** Filters the nearer row, for polymorphic joins. */
  when: filtersSchema.optional(),
};

/** Says which rows a view or some SQL reads, so that their changes are followed. It builds nothing. */
export const followsSchema: z.ZodType<Relation[], Relation[]> = z
  .array(z.strictObject(relationKeys))
  .max(LIMITS.relations);

export interface TableName {
  schema: string;
  table: string;
  /** The SELECT that stands in for a table. `table` is then only what its rows go by in SQL. */
  query?: string;
}

/** What the rows of an entry's `sql` are called. */
export const QUERY_NAME = 'query';

/** The table of an entry, of a hop, or of a name. An entry that has no `table` reads its `sql`. */
export function tableOf({
  schema = 'public',
  table,
  sql,
  query,
}: Partial<Omit<TableName, 'query'>> & { sql?: string; query?: unknown }): TableName {
  if (table === undefined) return { schema: 'public', table: QUERY_NAME, query: sql ?? '' };
  return table === QUERY_NAME && typeof query === 'string' ? { schema, table, query } : { schema, table };
}

/** Every join of a relation in order, the related table last. */
export function hopsOf({ through = [], table, schema, match, matchPath, repeat, filters, cursor }: Relation): Hop[] {
  return [...[through].flat(), { table, schema, match, matchPath, repeat, filters, cursor }];
}

/** The steps that `matchPath` gives for a column. With none, the column's own value is the key. */
export function pathIn({ matchPath = {} }: Matching, column: string): string[] | undefined {
  return Object.hasOwn(matchPath, column) ? [matchPath[column]].flat().map(String) : undefined;
}

/** Where one of `hopsOf` stands in its relation. The last hop is the relation itself. */
export function hopPath({ through = [] }: Relation, position: number): (string | number)[] {
  if (position >= [through].flat().length) return [];
  return Array.isArray(through) ? ['through', position] : ['through'];
}
