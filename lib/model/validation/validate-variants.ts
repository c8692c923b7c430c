// Paths start at the entry.
import { isEqual } from 'es-toolkit';
import { LIMITS } from '../definition/limits';
import { CHUNK_FIELD } from '../definition/passages';
import type { IndexEntry } from '../definition/pipeline';
import { variablesOf } from '../definition/references';
import { withRouting } from '../definition/routing';
import { leavesOf, shapeOf } from '../definition/shape';
import type { Problem } from '../errors';
import { errorAt, warningAt } from '../problem';
import { repeats } from './repeats';

const TEXT_TYPES = ['text', 'identifier', 'keyword'];

export function* validateForEach(entry: IndexEntry): Generator<Problem> {
  const variables = Object.entries(entry.forEach ?? {});
  const declared = variables.map(([name]) => name);
  const used = variablesOf(entry).filter(({ from }) => from === 'var');
  if (variables.length > LIMITS.variables)
    yield errorAt(['forEach'], 'too_many_variants', `"forEach" can have ${LIMITS.variables} variables at most`);
  for (const [name, values] of variables) {
    for (const [value, at] of repeats(values.map(String)))
      yield errorAt(['forEach', name, at], 'duplicate_index', `"${name}" has the value "${value}" twice`);
    if (used.some((reference) => reference.name === name)) continue;
    const remedy = `Write { var: ${name} } as a filter's value, a constant or the search language.`;
    yield warningAt(['forEach', name], 'unused_key', `Nothing uses "${name}", so its indexes are all alike`, remedy);
  }
  const tested = (entry.tests ?? []).flatMap(({ only = {} }, at) =>
    Object.entries(only).map(([name, value]) => ({ name, value, path: ['tests', at, 'only', name] })),
  );
  for (const { name, path } of [...used, ...tested].filter(({ name }) => !declared.includes(name)))
    yield errorAt(path, 'unknown_variable', `"forEach" has no variable "${name}"`);
  for (const { name, value, path } of tested) {
    if (entry.forEach?.[name]?.map(String).includes(`${value}`) === false)
      yield errorAt(path, 'unknown_variable', `"${name}" never is "${value}", so this test would never run`);
  }
}

/** The rules of `routing`, `split` and `html_to_text`. */
export function* validateStages(entry: IndexEntry): Generator<Problem> {
  const { split, routing, fields = [] } = entry;
  // A variant has these fields already, and is validated again when it is bound.
  const added = { split: split && CHUNK_FIELD, routing: routing && withRouting(entry).fields?.[0] };
  for (const [key, own] of Object.entries(added)) {
    const at = fields.findIndex((field) => own && field.name === own.name && !isEqual(field, own));
    if (at >= 0)
      yield errorAt(
        ['fields', at, 'name'],
        'illegal_field_name',
        `With "${key}", the name "${fields[at]!.name}" is taken`,
      );
  }
  for (const { field, type, path } of leavesOf(shapeOf(fields))) {
    if ('transforms' in field && field.transforms?.includes('html_to_text') && !TEXT_TYPES.includes(type))
      yield errorAt([...path, 'transforms'], 'invalid_transform', `"html_to_text" gives text, and not ${type}`);
  }
  if (!split) return;
  if ((split.overlap ?? 0) * 2 > split.maxCharacters)
    yield errorAt(['split', 'overlap'], 'invalid_split', '"overlap" can be half of "maxCharacters" at most');
  if (!entry.allColumns) yield* validateSplitField(entry);
}

/** With `allColumns`, only the source knows the fields. */
export function* validateSplitField({ split, fields = [] }: IndexEntry): Generator<Problem> {
  const shape = shapeOf(fields).find(({ name }) => name === split?.field);
  if (!split || (shape?.node === 'leaf' && !shape.array && TEXT_TYPES.includes(shape.type))) return;
  const message = `"${split.field}" is not a field at the top of this index that holds one text`;
  yield errorAt(['split', 'field'], 'invalid_split', message);
}
