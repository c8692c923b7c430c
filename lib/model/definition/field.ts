import { z } from 'zod';
import { exactName, json, jsonObject, sqlText } from './primitives';
import { followsSchema, orderSchema, relationKeys, throughSchema, type Relation } from './relation';

export const SCALAR_TYPES = [
  'text',
  'identifier',
  'keyword',
  'enum',
  'uuid',
  'boolean',
  'short',
  'integer',
  'long',
  'float',
  'double',
  'decimal',
  'date',
  'timestamp',
  'binary',
] as const;
export const FIELD_TYPES = [...SCALAR_TYPES, 'json', 'map', 'vector'] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

export const NUMBER_TYPES: string[] = ['short', 'integer', 'long', 'float', 'double', 'decimal'] satisfies FieldType[];

export const TRANSFORMS = ['trim', 'lowercase', 'uppercase', 'html_to_text'] as const;
export const TIME_FORMATS = ['iso', 'unix', 'unix_ms'] as const;
export type TimeFormat = (typeof TIME_FORMATS)[number];

const common = {
  name: exactName,
  /** Merged over the field's derived mapping, by engine type. */
  options: z
    .strictObject({
      opensearch: jsonObject.optional(),
      elasticsearch: jsonObject.optional(),
      meilisearch: jsonObject.optional(),
      typesense: jsonObject.optional(),
    })
    .optional(),
};

const required = z.boolean().optional();

const leaf = {
  required,
  searchable: z.boolean().optional(),
  weight: z.number().positive().optional(),
  filterable: z.boolean().optional(),
  sortable: z.boolean().optional(),
  facet: z.boolean().optional(),
};
export type LeafFlags = z.infer<z.ZodObject<typeof leaf>>;

const type = z.enum(FIELD_TYPES);
const scale = z.int().min(0).max(100).optional();

const typed = {
  type,
  variants: z.array(z.string()).optional(),
  values: z.enum(SCALAR_TYPES).optional(),
  dimensions: z.int().min(1).max(16_000).optional(),
  scale,
  format: z.enum(TIME_FORMATS).optional(),
};
export type ValueType = z.infer<z.ZodObject<typeof typed>>;

/** The types on which each of these keys has an effect. */
export const KEY_TYPES = {
  variants: ['enum'],
  values: ['map'],
  dimensions: ['vector'],
  scale: ['decimal'],
  format: ['date', 'timestamp'],
} satisfies Partial<Record<keyof ValueType, FieldType[]>>;

const array = z.boolean().optional();
const transforms = z.array(z.enum(TRANSFORMS)).optional();
const fallback = json.optional();
const operand = { column: exactName.optional(), sql: sqlText.optional() };
const orderBy = z.array(orderSchema).optional();
const limit = z.int().positive().optional();
const toMany = {
  orderBy,
  limit,
  nested: z.boolean().optional(),
  keyBy: exactName.optional(),
  groupBy: z.array(exactName).min(1).max(32).optional(),
};
/** Inside `groupBy`, an aggregate with no table covers the rows of its group. */
const aggregated = { ...relationKeys, table: relationKeys.table.optional(), match: relationKeys.match.optional() };

function kind<const Kind extends string, Keys extends z.ZodRawShape>(name: Kind, keys: Keys) {
  return z.strictObject({ name: common.name, kind: z.literal(name), ...keys, options: common.options });
}

const leafSchemas = [
  kind('column', { column: exactName.optional(), ...typed, array, transforms, default: fallback, ...leaf }).partial({
    kind: true,
  }),
  kind('constant', { value: json, ...typed, type: type.optional(), ...leaf }),
  kind('sql', {
    sql: sqlText,
    follows: followsSchema.optional(),
    ...typed,
    array,
    transforms,
    default: fallback,
    ...leaf,
  }),
  kind('geo', { lat: exactName.optional(), lon: exactName.optional(), column: exactName.optional(), ...leaf }),
  kind('count', { ...aggregated, ...leaf }),
  kind('exists', { ...aggregated, ...leaf }),
  kind('sum', { ...aggregated, ...operand, ...typed, type: type.optional(), default: fallback, ...leaf }),
  kind('min', { ...aggregated, ...operand, ...typed, default: fallback, ...leaf }),
  kind('max', { ...aggregated, ...operand, ...typed, default: fallback, ...leaf }),
  kind('avg', { ...aggregated, ...operand, scale, default: fallback, ...leaf }),
  kind('ids', { ...aggregated, ...typed, ...leaf }),
  kind('values', {
    ...aggregated,
    ...operand,
    ...typed,
    transforms,
    distinct: z.boolean().optional(),
    orderBy,
    limit,
    ...leaf,
  }),
  kind('value', { ...aggregated, ...operand, ...typed, transforms, orderBy, default: fallback, ...leaf }),
] as const;

const parents = {
  object: kind('object', {}),
  belongsTo: kind('belongs_to', { ...relationKeys, required }),
  hasOne: kind('has_one', { ...relationKeys, orderBy, required }),
  hasMany: kind('has_many', { ...relationKeys, ...toMany }),
  manyToMany: kind('many_to_many', { ...relationKeys, through: throughSchema, ...toMany }),
};

export type LeafField = z.infer<(typeof leafSchemas)[number]>;
export type ParentField = z.infer<(typeof parents)[keyof typeof parents]> & { fields: Field[] };
export type Field = LeafField | ParentField;
export type FieldKind = NonNullable<Field['kind']>;
export type FieldOf<Kind extends FieldKind> = Kind extends 'column'
  ? z.infer<(typeof leafSchemas)[0]>
  : Extract<Field, { kind: Kind }>;

export const AGGREGATE_KINDS = ['count', 'exists', 'sum', 'avg', 'min', 'max', 'ids', 'values', 'value'] as const;
export type AggregateKind = (typeof AGGREGATE_KINDS)[number];
export type AggregateField = FieldOf<AggregateKind>;
export type RelationField = Extract<ParentField, Relation> | (AggregateField & Relation);

const children = { fields: z.array(z.lazy(() => fieldSchema)) };

export const fieldKindsSchema = z.discriminatedUnion('kind', [
  ...leafSchemas,
  parents.object.extend(children),
  parents.belongsTo.extend(children),
  parents.hasOne.extend(children),
  parents.hasMany.extend(children),
  parents.manyToMany.extend(children),
]);

export const fieldSchema: z.ZodType<Field, Field> = fieldKindsSchema.meta({ id: 'Field' });

export function kindOf(field: Field): FieldKind {
  return field.kind ?? 'column';
}

export function isColumnField(field: Field): field is FieldOf<'column'> {
  return kindOf(field) === 'column';
}

export function isParent(field: Field): field is ParentField {
  return 'fields' in field;
}

export function isRelation(field: Field): field is RelationField {
  return 'match' in field && 'table' in field;
}

/** Over a relation's rows or, where it is no relation, over those of the group that it stands in. */
export function isAggregate(field: Field): field is AggregateField {
  return AGGREGATE_KINDS.some((kind) => kind === field.kind);
}

/** The columns by which a relation's rows are grouped, if they are. */
export function groupOf(node: object): string[] | undefined {
  return (node as { groupBy?: string[] }).groupBy;
}

export function columnOf(field: FieldOf<'column'>): string {
  return field.column ?? field.name;
}
