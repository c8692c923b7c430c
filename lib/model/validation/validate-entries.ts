import { sumBy, uniq } from 'es-toolkit';
import { isColumnField } from '../definition/field';
import { LIMITS } from '../definition/limits';
import { entryName, type IndexEntry } from '../definition/pipeline';
import { envReference } from '../definition/primitives';
import { countVariants, variantNames, variantsOf } from '../definition/variants';
import { HIDDEN, secretsOfEntry } from '../engines/option-secrets';
import type { Path, Problem } from '../errors';
import { errorAt, under, warningAt } from '../problem';
import { repeats } from './repeats';
import { validateFields } from './validate-fields';
import { validateFilters, validateFollows } from './validate-filters';
import { validateForEach, validateStages } from './validate-variants';

/** The rules that hold whatever the engine. Paths start at the pipeline. */
export function validateEntries(entries: IndexEntry[]): Problem[] {
  if (sumBy(entries, countVariants) > LIMITS.indexes) {
    const message = `With each value of "forEach" counted, a pipeline can have ${LIMITS.indexes} indexes at most`;
    return [errorAt(['indexes'], 'too_many_variants', message)];
  }
  const variants = entries.flatMap((entry, position) => variantsOf(entry).map((variant) => ({ ...variant, position })));
  const names = entries.flatMap((entry, position) =>
    uniq([entryName(entry), ...variantNames(entry)]).map((name) => ({ name, position })),
  );
  const duplicates = repeats(names.map(({ name }) => name)).map(([name, at]) => {
    const remedy = 'Give each entry its own "name". To fill one index from both, give them the same "index".';
    return errorAt(
      ['indexes', names[at]!.position, 'name'],
      'duplicate_index',
      `Two indexes are named "${name}"`,
      remedy,
    );
  });
  return [
    ...duplicates,
    ...ambiguousIds(variants),
    ...entries.flatMap((entry, position) => under(['indexes', position], [...validateEntry(entry)])),
  ];
}

/** In a shared index an id starts with its entry's name and delimiter, and is encoded only against that delimiter. */
function* ambiguousIds(entries: (IndexEntry & { position: number })[]): Generator<Problem> {
  const starts = entries.map((entry) => ({
    ...entry,
    name: entryName(entry),
    keyDelimiter: entry.keyDelimiter ?? '_',
  }));
  for (const { name, index, keyDelimiter, position } of starts) {
    const other = starts.find(
      (entry) =>
        index !== undefined &&
        entry.index === index &&
        entry.keyDelimiter !== keyDelimiter &&
        (name + keyDelimiter).startsWith(entry.name + entry.keyDelimiter),
    );
    if (!other) continue;
    const message = `"${name}" and "${other.name}" share an index, and their documents could get the same id`;
    yield errorAt(
      ['indexes', position, 'keyDelimiter'],
      'ambiguous_ids',
      message,
      'Give both the same "keyDelimiter".',
    );
  }
}

function* validateRoot({ table, schema, sql, key }: IndexEntry): Generator<Problem> {
  if (table === undefined && sql === undefined) {
    yield errorAt(['table'], 'missing_key', '"table" is missing', 'Name a table, or give one SELECT as "sql".');
  } else if (table !== undefined && sql !== undefined) {
    yield errorAt(['sql'], 'invalid_root', 'An index reads either a "table" or "sql", and not both');
  } else if (sql !== undefined) {
    const remedy = 'Name the columns of the SELECT that identify a row, or write "key: []" to only append.';
    if (!key) yield errorAt(['key'], 'missing_key', 'An index that reads "sql" needs a "key"', remedy);
    if (schema) yield warningAt(['schema'], 'unused_key', '"schema" does nothing without a "table"');
  }
}

/** Paths start at the entry. */
function* validateEntry(entry: IndexEntry): Generator<Problem> {
  yield* validateRoot(entry);
  yield* validateFollows(entry.follows, []);
  yield* validateForEach(entry);
  yield* validateStages(entry);
  if (!entry.allColumns && !entry.fields?.length) {
    const remedy = 'Add a field, or set "allColumns: true".';
    yield errorAt(['fields'], 'no_fields', `The index "${entryName(entry)}" has no fields`, remedy);
  }
  if (entry.exclude?.length && !entry.allColumns) {
    yield warningAt(['exclude'], 'unused_key', '"exclude" does nothing without "allColumns"');
  }
  for (const [column, position] of repeats(entry.key ?? [])) {
    yield errorAt(['key', position], 'duplicate_key_column', `The key names "${column}" twice`);
  }
  if (entry.lookBack !== undefined && !entry.cursor) {
    yield warningAt(['lookBack'], 'unused_key', '"lookBack" does nothing without a "cursor"');
  }
  yield* validateFilters(entry.filters, ['filters']);
  yield* validateSoftDelete(entry, ['softDelete']);
  yield* validateFields(entry.fields ?? []);
  for (const { path, value } of secretsOfEntry(entry)) {
    const fault = typeof value === 'object' && 'env' in value && envReference.safeParse(value).error?.issues[0];
    if (fault) yield errorAt([...path, 'env'], 'invalid_reference', fault.message);
    if (value === HIDDEN) {
      const remedy = 'Write { env: NAME } or the secret itself in its place.';
      yield errorAt(path, 'invalid_reference', `${HIDDEN} only stands for a secret in what is shown`, remedy);
    }
  }
}

function* validateSoftDelete({ softDelete, fields = [], allColumns }: IndexEntry, path: Path): Generator<Problem> {
  if (!softDelete) return;
  const { column, field: name, when } = softDelete;
  if ((column === undefined) === (name === undefined)) {
    yield errorAt(path, 'invalid_soft_delete', 'Soft delete needs either "column" or "field", and not both');
  } else if (name !== undefined) {
    const field = fields.find((candidate) => candidate.name === name);
    if (field ? !isColumnField(field) : !allColumns) {
      const message = `Soft delete names "${name}", which is not a column field at the top of this index`;
      yield errorAt([...path, 'field'], 'invalid_soft_delete', message, 'Name such a field, or use "column".');
    }
  }
  yield* validateFilters(when, [...path, 'when']);
}

/** A source relies on the model's rules, and a draft in the editor may still break them. Having no fields is harmless. */
export function brokenRules(entry: IndexEntry): Problem[] {
  return validateEntries([entry])
    .filter(({ severity, code }) => severity === 'error' && code !== 'no_fields')
    .map((problem) => ({ ...problem, path: problem.path.slice(2) }));
}
