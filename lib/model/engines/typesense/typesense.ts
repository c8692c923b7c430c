import { isEqual, uniq } from 'es-toolkit';
import { DESTINATION_DEFAULTS } from '@/lib/model/definition/destination';
import { isColumnField } from '@/lib/model/definition/field';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { IdRule } from '@/lib/model/documents/encoding';
import type { Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import { canonicalJson } from '../canonical-json';
import type { EngineDefinition, ExistingIndex, IndexPlan, IndexTarget, MappedEntry } from '../definition';
import { indexShape, leavesOfIndex, namesField, searchedLeaves } from '../index-shape';
import { isKeyless, keyFields, keyRule } from '../key-rule';
import { mergeJson } from '../merge-json';
import { lacksEnumOrder, lacksNesting, missingFeatures } from '../missing-features';
import { pathProblems } from '../path-problems';
import { searchProblems, tuningOf, unsupportedSetting } from '../search-settings';
import { diffSchemas, fieldsByName, referencedBy } from './diff';
import { fieldsOf, tunedFields } from './fields';

const ID_RULE = { maxBytes: 512, attribute: 'id' };

/** A schema needs one field, and `id` does not count. */
const PLACEHOLDER = { name: '_indexloom', type: 'string', optional: true };

/** Typesense lists the names of a document's nested values under `.flat`. */
const OWN_NAMES = ['.flat', PLACEHOLDER.name];

/** A search sorts by three things at most, and one of them is relevance. */
export const MAX_TIE_BREAKERS = 2;

export const typesense: EngineDefinition = {
  type: 'typesense',
  label: 'Typesense',
  stores: true,
  optionKeys: ['allowCascade'],
  batchDefaults: { batchSize: 2500, maxBatchBytes: 4_000_000, flushIntervalMs: 0, concurrency: 2 },
  foldName: (name) => name,
  nameRule: (name) => (/^\.\.?$/.test(name) ? 'be more than dots' : undefined),
  plan,
  diff: diffSchemas,
  tunes: isEqual,
  outsideMapping: (plan) => [
    tuningOf(plan.entries),
    searchedLeaves(leavesOfIndex(plan))?.map(({ leaf }) => leaf.names),
  ],
  references: (mapping) => uniq([...fieldsByName(mapping).values()].flatMap((field) => referencedBy(field) ?? [])),
  inexactNumber: ({ type, values }) =>
    (values ?? type) === 'long' ? undefined : 'Typesense rounds it to a double. Use `keyword` to keep every digit.',
  concerns: ({ names, value }, field) => names.join('.') === 'fields.name' && namesField(value, field),
  confirms: () => true,
  normalize: (document) => canonicalJson(document, { round: Number, dropsNullKeys: true }),
};

function plan(target: IndexTarget, existing?: ExistingIndex): IndexPlan {
  const { shapes, problems } = indexShape(target.entries);
  const fields = fieldsByName({ fields: fieldsOf(shapes, problems) });
  const tuning = tuningOf(target.entries);
  for (const [name, keys] of tunedFields(shapes, tuning)) {
    if (fields.has(name)) fields.set(name, { ...keys, ...fields.get(name) });
  }
  const options = target.entries.map((entry) => entry.options?.typesense ?? {});
  for (const [name, field] of options.flatMap((option) => [...fieldsByName(option)])) {
    fields.set(name, mergeJson(fields.get(name), field));
  }
  const schema: JsonObject = { name: target.name, fields: fields.size > 0 ? [...fields.values()] : [PLACEHOLDER] };
  return {
    ...target,
    mapping: mergeJson(schema, { enable_nested_fields: true }, ...options, schema),
    encodings: target.entries.map((entry) => ({
      id: idRule(target, entry),
      nulls: 'omit',
      timeFormat: 'unix',
      point: 'array',
    })),
    notes: notesOf(target, existing),
    problems: [
      ...problems,
      ...searchProblems(target.entries, shapes),
      ...(tuning.rankBy.length > MAX_TIE_BREAKERS
        ? unsupportedSetting(
            target.entries,
            'rankBy',
            `Typesense ranks by the first ${MAX_TIE_BREAKERS} of these only.`,
          )
        : []),
      ...target.entries.flatMap((entry, position) => takenId(entry, position, target.entries.length > 1)),
      ...pathProblems(
        'Typesense',
        shapes,
        ({ names }) => OWN_NAMES.includes(names.join('.')) && 'that name is reserved',
      ),
      ...missingFeatures('Typesense', shapes, [lacksNesting, lacksEnumOrder]),
    ],
  };
}

function notesOf({ name, entries, destination }: IndexTarget, existing?: ExistingIndex): string[] {
  const notes = entries.some(isKeyless) ? ['With no source key, the ids are made up and runs only add documents.'] : [];
  if (existing?.physicalName === name && (destination.dataMode ?? DESTINATION_DEFAULTS.dataMode) === 'swap') {
    notes.push(
      `"${name}" is a collection, and Typesense gives no alias the name of one. The first swap drops it and then makes the alias, so searches fail for that moment.`,
    );
  }
  return notes;
}

/** A key that is mapped as the text `id` must stay as it is, so one that cannot be an id is rejected, and not encoded. */
function idRule(target: IndexTarget, entry: MappedEntry): IdRule {
  const texts = ['text', 'identifier', 'keyword', 'enum'];
  const isText = keyFields(entry).some(({ name, type }) => name === 'id' && texts.includes(type));
  return isText ? { from: 'field', field: 'id', maxBytes: ID_RULE.maxBytes } : keyRule(target, entry, ID_RULE);
}

function takenId(entry: MappedEntry, position: number, shared: boolean): Problem[] {
  const at = entry.fields?.findIndex((field) => field.name === 'id') ?? -1;
  const field = entry.fields?.[at];
  if (!field) return [];
  const mayBeKey = entry.key ? keyFields(entry).some((keyField) => keyField === field) : isColumnField(field);
  if (mayBeKey && !shared) return [];
  const message = mayBeKey
    ? `Typesense keeps a document's id in "id", and in a shared index that starts with the entry's name, so no field can have that name.`
    : `Typesense keeps a document's id in "id", so a field that is not the key cannot have that name.`;
  const remedy = `Rename the field, for example to "${entry.table ?? 'row'}_id".`;
  return [errorAt([position, 'fields', at, 'name'], 'illegal_field_name', message, remedy)];
}
