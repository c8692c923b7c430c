import { z } from 'zod';
import { LIMITS } from './limits';
import { exactName, scalar, sqlText } from './primitives';

export const COMPARISONS = ['eq', 'neq', 'lt', 'lte', 'gt', 'gte', 'like', 'ilike'] as const;

export const columnFilterSchema = z.discriminatedUnion('op', [
  z.strictObject({ column: exactName, op: z.enum(COMPARISONS), value: scalar }),
  z.strictObject({ column: exactName, op: z.enum(['in', 'not_in']), value: z.array(scalar).max(LIMITS.listValues) }),
  z.strictObject({ column: exactName, op: z.literal('between'), value: z.tuple([scalar, scalar]) }),
  z.strictObject({ column: exactName, op: z.enum(['is_null', 'is_not_null']) }),
]);
export type ColumnFilter = z.infer<typeof columnFilterSchema>;

// Filters and relations contain each other, so their recursive parts are typed by hand.
export type Filter = ColumnFilter | { raw: string } | { any: Filter[] } | { not: Filter } | { exists: Relation };
export type Hop = z.infer<z.ZodObject<typeof joinKeys>> & { filters?: Filter[] };
export type Relation = Hop & { through?: Hop | Hop[]; when?: Filter[] };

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

const joinKeys = {
  table: exactName,
  schema: exactName.optional(),
  /** Columns of the nearer table, to columns of the farther one. */
  match: z.record(exactName, exactName).refine((match) => Object.keys(match).length > 0, 'Name a pair of columns'),
  /** A rising column of the farther table, by which incremental runs find its changed rows. */
  cursor: exactName.optional(),
};

const hopSchema = z.strictObject({ ...joinKeys, filters: filtersSchema.optional() });

export const throughSchema = z.union([hopSchema, z.array(hopSchema).min(1).max(LIMITS.hops)]);

export const relationKeys = {
  through: throughSchema.optional(),
  ...hopSchema.shape,
  /** Filters the nearer row, for polymorphic joins. */
  when: filtersSchema.optional(),
};

export const orderSchema = z.strictObject({
  column: exactName,
  direction: z.enum(['asc', 'desc']).optional(),
  nulls: z.enum(['first', 'last']).optional(),
});
export type Order = z.infer<typeof orderSchema>;

export interface TableName {
  schema: string;
  table: string;
}

export function tableOf({ schema = 'public', table }: { schema?: string; table: string }): TableName {
  return { schema, table };
}

/** Every join of a relation in order, the related table last. */
export function hopsOf({ through = [], table, schema, match, filters, cursor }: Relation): Hop[] {
  return [...[through].flat(), { table, schema, match, filters, cursor }];
}
