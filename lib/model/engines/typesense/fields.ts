import type { JsonObject } from '@/lib/model/definition/primitives';
import { LANGUAGES } from '@/lib/model/definition/search';
import { leavesOf, type LeafShape, type ObjectShape, type Shape } from '@/lib/model/definition/shape';
import type { Problem } from '@/lib/model/errors';
import { errorAt, warningAt } from '@/lib/model/problem';
import { dottedName } from '../index-shape';
import { defined, mergeJson } from '../merge-json';
import type { Tuning } from '../search-settings';

/**
 * Only leaves are declared, by their dotted names. Declaring a parent would add every key below it to the schema,
 * typed by the first value seen.
 */
export function fieldsOf(shapes: Shape[], problems: Problem[], parents: ObjectShape[] = []): JsonObject[] {
  return shapes.flatMap((shape) => {
    const options = shape.field.options?.typesense;
    if (shape.node === 'object' && shape.cardinality !== 'keyed') {
      const own = options
        ? [mergeJson({ name: dottedName(shape), type: objectType([...parents, shape]), optional: true }, options)]
        : [];
      return [...own, ...fieldsOf(shape.children, problems, [...parents, shape])];
    }
    if (dottedName(shape) === 'id') return [];
    const derived =
      shape.node === 'leaf' && shape.type !== 'map' ? leafField(shape, parents) : openField(shape, parents);
    const field = mergeJson({ name: dottedName(shape) }, derived ?? { optional: true }, options);
    problems.push(...fieldProblems(shape, field, derived));
    return field.type === undefined ? [] : [field];
  });
}

function inList(parents: ObjectShape[]): boolean {
  return parents.some((parent) => parent.cardinality === 'many');
}

function objectType(parents: ObjectShape[]): string {
  return inList(parents) ? 'object[]' : 'object';
}

function leafField(leaf: LeafShape, parents: ObjectShape[]): JsonObject | undefined {
  const scalar = scalarType(leaf.type, leaf);
  if (!scalar || (leaf.type === 'vector' && (leaf.array || inList(parents)))) return undefined;
  const list = leaf.array || inList(parents);
  const required = leaf.neverNull && !inList(parents) && parents.every((parent) => parent.neverNull);
  return defined({
    type: list || leaf.type === 'vector' ? `${scalar}[]` : scalar,
    optional: !required || undefined,
    facet: (leaf.facet && leaf.type !== 'geo' && leaf.type !== 'vector') || undefined,
    sort: (leaf.sortable && !list && leaf.type !== 'vector') || undefined,
    num_dim: leaf.type === 'vector' ? leaf.dimensions : undefined,
    token_separators: leaf.type === 'identifier' ? ['-', '_', '/', '.'] : undefined,
  });
}

/** Keys that come from data need their parent declared, which is safe only where a first value cannot mislead. */
function openField(shape: Shape, parents: ObjectShape[]): JsonObject | undefined {
  const leaves = leavesOf([shape]);
  const types = leaves.map((leaf) => scalarType(leaf.type === 'map' ? (leaf.values ?? 'keyword') : leaf.type, leaf));
  if (!types.every((type) => type && type !== 'float' && type !== 'geopoint')) return undefined;
  const list = inList(parents) || (shape.node === 'leaf' && shape.array);
  return defined({
    type: list ? 'object[]' : 'object',
    optional: true,
    facet: leaves.some((leaf) => leaf.facet) || undefined,
  });
}

function scalarType(type: LeafShape['type'], { format }: LeafShape): string | undefined {
  switch (type) {
    case 'text':
    case 'identifier':
    case 'keyword':
    case 'enum':
    case 'uuid':
      return 'string';
    case 'boolean':
      return 'bool';
    case 'short':
    case 'integer':
      return 'int32';
    case 'long':
      return 'int64';
    case 'float':
    case 'double':
    case 'decimal':
    case 'vector':
      return 'float';
    case 'date':
    case 'timestamp':
      return format === 'iso' ? 'string' : 'int64';
    case 'geo':
      return 'geopoint';
    case 'binary':
    case 'json':
    case 'map':
      return undefined;
  }
}

function fieldProblems(shape: Shape, field: JsonObject, derived: JsonObject | undefined): Problem[] {
  const name = dottedName(shape);
  const leaves = leavesOf([shape]);
  if (name.includes('.*')) {
    const message = `Typesense reads "${name}" as a pattern, since it holds ".*".`;
    return [errorAt([...shape.path, 'name'], 'illegal_field_name', message, 'Rename the field.')];
  }
  if (String(field.type).startsWith('int32') && String(derived?.type).startsWith('int64')) {
    const message = `"${name}" can exceed an int32, and Typesense would index the overflow as another number.`;
    return [errorAt(shape.path, 'integer_overflow', message, 'Give the field the type `integer`, which is checked.')];
  }
  if (field.type === undefined) {
    const plain = shape.node === 'leaf' && (shape.type === 'json' || shape.type === 'binary');
    if (plain && !shape.searchable && !shape.filterable && !shape.sortable) return [];
    const message = `Typesense stores, but cannot search, filter or sort, "${name}".`;
    return [
      warningAt(shape.path, 'unsupported_feature', message, 'To index it, give it a `type` in `options.typesense`.'),
    ];
  }
  if (leaves.some((leaf) => leaf.sortable) && !field.sort && field.type !== 'geopoint[]') {
    return [
      warningAt(shape.path, 'unsupported_feature', `Typesense cannot sort by a list or an object, such as "${name}".`),
    ];
  }
  return [];
}

/** The keys that `search` adds to fields, by their names. */
export function tunedFields(shapes: Shape[], { language, rankBy }: Tuning): [name: string, keys: JsonObject][] {
  // Typesense stems with Snowball, which lacks these.
  const stem = language && !['chinese', 'japanese', 'korean', 'thai', 'bulgarian', 'czech'].includes(language);
  const prose = language ? leavesOf(shapes).filter(({ type }) => type === 'text') : [];
  return [
    ...prose.map((leaf): [string, JsonObject] => [
      dottedName(leaf),
      { locale: LANGUAGES[language!], ...(stem && { stem }) },
    ]),
    ...rankBy.map(({ field }): [string, JsonObject] => [field, { sort: true }]),
  ];
}
