import { z } from 'zod';
import { exactName, json, jsonObject } from '@/lib/model/definition/primitives';

// Loose, so that a key of another version of PGSync is listed and does not stop the import.

const names = z.array(exactName);
const oneOrMore = z.union([names, exactName.transform((name) => [name])]);
const caseless = <const Word extends string>(...words: [Word, ...Word[]]) =>
  z.string().toLowerCase().pipe(z.enum(words));

const concatSchema = z.looseObject({
  columns: z.array(z.string()),
  destination: exactName,
  delimiter: z.string().optional(),
});
export type Concat = z.infer<typeof concatSchema>;

const relationshipSchema = z.looseObject({
  type: caseless('one_to_one', 'one_to_many').optional(),
  variant: caseless('object', 'scalar').optional(),
  through_tables: names.optional(),
  foreign_key: z.looseObject({ parent: oneOrMore.optional(), child: oneOrMore.optional() }).optional(),
});

const nodeSchema = z.looseObject({
  table: exactName,
  schema: exactName.optional(),
  label: exactName.optional(),
  columns: names.optional(),
  primary_key: names.optional(),
  base_tables: names.optional(),
  relationship: relationshipSchema.optional(),
  transform: z
    .looseObject({
      rename: z.record(z.string(), json).optional(),
      replace: z.record(z.string(), z.record(z.string(), z.string())).optional(),
      concat: z.union([concatSchema, z.array(concatSchema)]).optional(),
      mapping: jsonObject.optional(),
    })
    .optional(),
  get children() {
    return z.array(nodeSchema).optional();
  },
});
export type PgsyncNode = z.infer<typeof nodeSchema>;

const indexSchema = z.looseObject({
  database: exactName.optional(),
  index: exactName.optional(),
  nodes: z.union([nodeSchema, z.array(nodeSchema).min(1)]),
  setting: jsonObject.optional(),
  mapping: jsonObject.optional(),
  mappings: jsonObject.optional(),
  pipeline: exactName.optional(),
  routing: exactName.optional(),
});
export type PgsyncIndex = z.infer<typeof indexSchema>;

/** A list of indexes, one index, or a node alone, as PGSync's README shows one. */
export const pgsyncSchema = z.union([
  z.array(indexSchema).min(1),
  indexSchema.transform((index) => [index]),
  nodeSchema.transform((nodes): PgsyncIndex[] => [{ nodes }]),
]);
