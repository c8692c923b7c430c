import { isPlainObject, maxBy, sumBy } from 'es-toolkit';
import { z } from 'zod';
import type { Path, Problem } from '../errors';
import { errorAt } from '../problem';
import { describeIssue, wrongChoice, wrongType } from './describe-issue';
import { nearest } from './nearest';

type Schema = z.core.$ZodType;
type Mapping = Record<string, unknown>;

/**
 * Walks the schema beside the data. Of a union zod says only that nothing fitted; this picks the branch that the
 * author meant, and knows which keys were valid at each place.
 */
export function* explain(wrapped: Schema, data: unknown, path: Path): Generator<Problem> {
  if (z.validate(wrapped, data)) return;
  let explained = false;
  for (const problem of explainParts(unwrap(wrapped), data, path)) {
    explained = true;
    yield problem;
  }
  if (explained) return;
  const issues = z.safeParse(wrapped, data).error?.issues ?? [];
  for (const issue of issues) yield describeIssue(issue, data, [...path, ...(issue.path as Path)]);
}

function* explainParts(schema: Schema, data: unknown, path: Path): Generator<Problem> {
  if (schema instanceof z.ZodDiscriminatedUnion && isPlainObject(data)) yield* explainTagged(schema, data, path);
  else if (schema instanceof z.ZodUnion) yield* explainUnion(schema, data, path);
  else if (schema instanceof z.ZodObject && isPlainObject(data)) yield* explainObject(schema, data, path);
  else if (schema instanceof z.ZodRecord && isPlainObject(data)) {
    for (const [key, value] of Object.entries(data)) {
      yield* explain(schema.keyType, key, [...path, key]);
      yield* explain(schema.valueType, value, [...path, key]);
    }
  } else if (schema instanceof z.ZodArray && Array.isArray(data)) {
    for (const [position, item] of data.entries()) yield* explain(schema.element, item, [...path, position]);
  } else if (schema instanceof z.ZodTuple && Array.isArray(data)) {
    const { items } = schema.def;
    for (const [position, item] of items.slice(0, data.length).entries()) {
      yield* explain(item, data[position], [...path, position]);
    }
  }
}

function* explainObject(schema: z.ZodObject, data: Mapping, path: Path, hint?: Hint): Generator<Problem> {
  const valid = Object.keys(schema.shape);
  const misspelt = new Set<string>();
  for (const [key, value] of Object.entries(data)) {
    if (valid.includes(key)) yield* explain(schema.shape[key], value, [...path, key]);
    else if (schema.def.catchall instanceof z.ZodNever) {
      const match = nearest(key, valid);
      const advice = hint?.(key);
      if (match?.close && !advice) misspelt.add(match.word);
      yield unknownKey(key, [...path, key], match, advice);
    }
  }
  for (const key of valid) {
    const isMissing = !Object.hasOwn(data, key) && !z.safeParse(schema.shape[key], undefined).success;
    if (isMissing && !misspelt.has(key)) yield missingKey(key, schema.shape[key], path);
  }
}

/** Advice on a key that another branch of the union would take. */
type Hint = (key: string) => string | undefined;

function* explainTagged(schema: z.ZodDiscriminatedUnion, data: Mapping, path: Path): Generator<Problem> {
  const tag = schema.def.discriminator;
  const branches = branchesOf(schema).filter((branch) => branch instanceof z.ZodObject);
  const tagsOf = (branch: z.ZodObject): string[] => choicesOf(branch.shape[tag]);
  const tags = branches.flatMap(tagsOf);
  const known = [...new Set(branches.flatMap(keysOf))];

  const means = (key: string): boolean => nearest(key, [tag])?.close === true && nearest(key, known)?.word === tag;
  const tagKey = Object.hasOwn(data, tag) ? tag : Object.keys(data).find(means);
  if (tagKey && tagKey !== tag) yield unknownKey(tagKey, [...path, tagKey], nearest(tagKey, [tag]));
  const { [tagKey ?? tag]: given, ...rest } = data;

  const takes = (value: unknown): z.ZodObject | undefined =>
    branches.find((branch) => z.safeParse(branch.shape[tag], value).success);
  // Without its tag, a mapping may have keys that only other branches take.
  const possible = branches.filter((branch) => Object.keys(rest).every((key) => keysOf(branch).includes(key)));
  if (!tagKey && possible.length > 0 && !possible.some((branch) => branch === takes(undefined))) {
    return yield missingKey(tag, z.enum(possible.flatMap(tagsOf)), path);
  }
  const match = typeof given === 'string' ? nearest(given, tags) : undefined;
  const meant = match?.close ? match.word : given;
  if (!takes(given)) {
    yield tagKey ? wrongChoice(tags, given, [...path, tagKey]) : missingKey(tag, z.enum(tags), path);
  }
  const branch = takes(meant);
  if (!branch) return;
  yield* explainObject(branch, meant === undefined ? rest : { ...rest, [tag]: meant }, path, (key) => {
    const others = branches.filter((other) => keysOf(other).includes(key)).flatMap(tagsOf);
    return others.length > 0 ? `It goes with "${tag}" ${others.join(', ')}.` : undefined;
  });
}

function* explainUnion(schema: z.ZodUnion, data: unknown, path: Path): Generator<Problem> {
  const type = Array.isArray(data) ? 'array' : data === null ? 'null' : typeof data;
  const fitting = schema.options.filter((option) => typesOf(option).includes(type));
  const likeness = (option: Schema): number =>
    sumBy(isPlainObject(data) ? Object.keys(data).slice(0, 50) : [], (key) => {
      const match = nearest(key, keysOf(option));
      return match?.word === key ? 2 : Number(match?.close ?? false);
    });
  const meant = maxBy(fitting, likeness);
  if (meant) yield* explain(meant, data, path);
  else yield wrongType(typesOf(schema), data, path);
}

function unknownKey(key: string, path: Path, match: ReturnType<typeof nearest>, advice?: string): Problem {
  const suggestion =
    match && (match.close ? `Did you mean "${match.word}"?` : `The nearest valid key is "${match.word}".`);
  return errorAt(path, 'unknown_key', `Unknown key "${key}"`, [advice, suggestion].filter(Boolean).join(' '));
}

function missingKey(key: string, schema: Schema, path: Path): Problem {
  const choices = choicesOf(schema);
  const remedy =
    choices.length > 1 ? `Give one of ${choices.join(', ')}.` : choices[0] && `Add "${key}: ${choices[0]}".`;
  return errorAt([...path, key], 'missing_key', `"${key}" is missing`, remedy);
}

function unwrap(schema: Schema): Schema {
  if (schema instanceof z.ZodPipe) return unwrap(schema.in);
  const isWrapper =
    schema instanceof z.ZodLazy ||
    schema instanceof z.ZodOptional ||
    schema instanceof z.ZodNullable ||
    schema instanceof z.ZodDefault;
  return isWrapper ? unwrap(schema.unwrap()) : schema;
}

function branchesOf(wrapped: Schema): Schema[] {
  const schema = unwrap(wrapped);
  return schema instanceof z.ZodUnion ? schema.options.flatMap(branchesOf) : [schema];
}

function keysOf(schema: Schema): string[] {
  return branchesOf(schema).flatMap((branch) => (branch instanceof z.ZodObject ? Object.keys(branch.shape) : []));
}

function choicesOf(wrapped: Schema): string[] {
  const schema = unwrap(wrapped);
  if (schema instanceof z.ZodEnum) return schema.options.map(String);
  return schema instanceof z.ZodLiteral ? [...schema.values].map(String) : [];
}

/** The JSON types that a schema may take. */
function typesOf(schema: Schema): string[] {
  return branchesOf(schema).flatMap((branch) => {
    if (branch instanceof z.ZodLiteral) return [...branch.values].map((value) => typeof value);
    if (branch instanceof z.ZodEnum) return ['string'];
    if (branch instanceof z.ZodRecord) return ['object'];
    return [branch instanceof z.ZodTuple ? 'array' : branch._zod.def.type];
  });
}
