import { DESTINATION_DEFAULTS } from '@/lib/model/definition/destination';
import { entryName } from '@/lib/model/definition/pipeline';
import { shapeOf, type LeafShape } from '@/lib/model/definition/shape';
import type { IdRule } from '@/lib/model/documents/encoding';
import type { Path, Problem } from '@/lib/model/errors';
import { errorAt, warningAt } from '@/lib/model/problem';
import type { ExistingIndex, IndexTarget, MappedEntry } from '../definition';
import { isKeyless, keyFields, keyRule, likelyKey } from '../key-rule';

const GENERATED_ID = '_id';
/** For an index in which a field has that name. */
const SPARE_ID = '_indexloom_id';
export const ID_LIMITS = { maxBytes: 511, legal: '^[A-Za-z0-9_-]+$' };

const ALWAYS_LEGAL = ['short', 'integer', 'long', 'uuid'];
const NEVER_LEGAL = ['json', 'map', 'vector', 'geo', 'boolean', 'float', 'double'];

interface Choice {
  name: string;
  /** Which rule applied. */
  why: string;
  /** Where the user made the choice. */
  path?: Path;
}

export interface PrimaryKey {
  name: string;
  /** One for each entry. */
  rules: IdRule[];
  notes: string[];
  problems: Problem[];
}

export function primaryKeyOf(target: IndexTarget, existing?: ExistingIndex): PrimaryKey {
  const configured = configuredChoices(target);
  const kept = existingChoice(target, existing);
  const choice = kept ?? configured[0] ?? derivedChoice(target.entries);
  const problems = configured
    .filter(({ name }) => name !== choice.name)
    .map(({ name, path = [] }) => {
      const message = `The primary key is "${choice.name}", ${choice.why}, and not "${name}".`;
      return kept
        ? warningAt(path, 'primary_key_ignored', message, 'Set `schemaMode: recreate` to change it.')
        : errorAt(path, 'primary_key_conflict', message, 'Give the entries of one index the same `primaryKey`.');
    });
  const rules = target.entries.map((entry, position): IdRule => {
    const isOwnId = target.entries.length === 1 && keyFields(entry).some(({ name }) => name === choice.name);
    const generated =
      [GENERATED_ID, SPARE_ID].includes(choice.name) &&
      !(topLeaf(entry, choice.name) && (choice.path || isKeyless(entry) || isOwnId));
    const fault = generated ? generatedFault(entry, choice.name) : fieldFault(entry, choice.name);
    if (fault) {
      const message = `The primary key of "${target.name}" is "${choice.name}", ${choice.why}, but ${fault}.`;
      const step = generated && !isKeyless(entry) ? 'Rename the field' : 'Map a field named';
      const remedy = kept
        ? `${step} "${choice.name}", or set \`schemaMode: recreate\`.`
        : 'Set `primaryKey` to a top-level field whose values are unique.';
      problems.push(errorAt(choice.path ?? [position], 'bad_primary_key', message, remedy));
    }
    return generated
      ? keyRule(target, entry, { ...ID_LIMITS, attribute: choice.name })
      : { from: 'field', field: choice.name, ...ID_LIMITS };
  });
  const notes = [`The primary key is "${choice.name}", ${choice.why}.`];
  const [only, ...others] = target.entries;
  if (!kept && !choice.path && only && !only.key && others.length === 0) {
    notes.push(
      `The source key is taken to be the column "${likelyKey(only)}"; a run reads the real one from the database.`,
    );
  }
  return { name: choice.name, rules, notes, problems };
}

function existingChoice({ destination }: IndexTarget, existing?: ExistingIndex): Choice | undefined {
  const name = existing?.mapping.primaryKey;
  const recreated = (destination.schemaMode ?? DESTINATION_DEFAULTS.schemaMode) === 'recreate';
  return typeof name === 'string' && !recreated ? { name, why: 'that of the existing index' } : undefined;
}

function configuredChoices({ entries, destination }: IndexTarget): Choice[] {
  const own = entries.flatMap((entry, position) => {
    const name = entry.options?.meilisearch?.primaryKey;
    const path = [position, 'options', 'meilisearch', 'primaryKey'];
    return name === undefined ? [] : [{ name, why: `as the options of "${entryName(entry)}" say`, path }];
  });
  if (own.length > 0 || destination.primaryKey === undefined) return own;
  return [
    {
      name: destination.primaryKey,
      why: "as the destination's `primaryKey` says",
      path: ['destination', 'primaryKey'],
    },
  ];
}

function derivedChoice(entries: MappedEntry[]): Choice {
  const [entry, ...others] = entries;
  const name = entries.some((each) => hasField(each, GENERATED_ID)) ? SPARE_ID : GENERATED_ID;
  const generated = (reason: string): Choice => ({ name, why: `generated because ${reason}` });
  if (!entry || others.length > 0) return generated('several entries share the index');
  if (isKeyless(entry)) return keylessChoice((entry.fields ?? []).map((field) => field.name));
  if (entry.key && entry.key.length > 1) return generated('the source key is composite');
  const fields = keyFields(entry);
  const legal = fields.find((field) => ALWAYS_LEGAL.includes(field.type));
  if (legal) return { name: legal.name, why: 'the field that maps the source key' };
  return generated(
    fields.length > 0 ? 'the source key can hold characters that an id cannot' : 'no field maps the source key',
  );
}

function keylessChoice(names: string[]): Choice {
  const id = names.find((name) => name.toLowerCase() === 'id');
  if (id) return { name: id, why: 'the field named id, since the source has no key' };
  const ending = names.find((name) => /(_id|Id)$/.test(name));
  if (ending) return { name: ending, why: 'the first field that ends in _id or Id, since the source has no key' };
  return { name: names[0] ?? 'id', why: 'the first field, since the source has no key' };
}

function topLeaf(entry: MappedEntry, name: string): LeafShape | undefined {
  return shapeOf(entry.fields ?? []).find((shape): shape is LeafShape => shape.node === 'leaf' && shape.name === name);
}

function hasField({ fields = [] }: MappedEntry, name: string): boolean {
  return fields.some((field) => field.name === name);
}

function generatedFault(entry: MappedEntry, name: string): string | undefined {
  if (isKeyless(entry)) return `"${entryName(entry)}" has no key to make it from`;
  return hasField(entry, name) ? 'a mapped field already has that name' : undefined;
}

function fieldFault(entry: MappedEntry, name: string): string | undefined {
  const leaf = topLeaf(entry, name);
  if (!leaf) return entry.allColumns ? undefined : `"${entryName(entry)}" has no such top-level value`;
  return leaf.array || NEVER_LEGAL.includes(leaf.type) ? 'an id must be an integer or a string' : undefined;
}
