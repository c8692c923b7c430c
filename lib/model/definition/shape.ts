import type { Path } from '../errors';
import { isParent, type Field, type FieldType, type LeafField, type LeafFlags, type ValueType } from './field';
import type { Json } from './primitives';

interface Named {
  name: string;
  /** Field names from the root of the document. */
  names: string[];
  /** Where the field stands in its index entry, for problems. */
  path: Path;
  field: Field;
}

export interface LeafShape extends Named, LeafFlags, Omit<ValueType, 'type'> {
  node: 'leaf';
  type: FieldType | 'geo';
  array: boolean;
  neverNull: boolean;
}

export interface ObjectShape extends Named {
  node: 'object';
  /** `keyed` is an object whose keys come from a column, with one related row under each. */
  cardinality: 'one' | 'many' | 'keyed';
  nested: boolean;
  neverNull: boolean;
  children: Shape[];
}

/** What a document looks like, with how it is fetched left out. Engines derive their mappings from this. */
export type Shape = LeafShape | ObjectShape;

export function shapeOf(fields: Field[], names: string[] = [], path: Path = []): Shape[] {
  return fields.map((field, position): Shape => {
    const named = { name: field.name, names: [...names, field.name], path: [...path, 'fields', position], field };
    if (!isParent(field)) return leafShape(field, named);
    const children = shapeOf(field.fields, named.names, named.path);
    if (field.kind === 'has_many' || field.kind === 'many_to_many') {
      const cardinality = field.keyBy ? 'keyed' : 'many';
      return { ...named, node: 'object', cardinality, nested: field.nested ?? false, neverNull: true, children };
    }
    const neverNull = field.kind === 'object' || field.required === true;
    return { ...named, node: 'object', cardinality: 'one', nested: false, neverNull, children };
  });
}

export function leavesOf(shapes: Shape[]): LeafShape[] {
  return shapes.flatMap((shape) => (shape.node === 'leaf' ? [shape] : leavesOf(shape.children)));
}

function leafShape(field: LeafField, named: Named): LeafShape {
  const { variants, values, dimensions, scale, format }: Partial<ValueType> = field as Partial<ValueType>;
  const { required, searchable, weight, sortable, facet } = field;
  const { type, array = false, neverNull = required ?? false } = valueOf(field);
  const flags = { required, searchable, weight, sortable, facet, filterable: field.filterable === true || facet };
  return { ...named, node: 'leaf', type, array, neverNull, variants, values, dimensions, scale, format, ...flags };
}

function valueOf(field: LeafField): { type: LeafShape['type']; array?: boolean; neverNull?: true } {
  switch (field.kind) {
    case undefined:
    case 'column':
    case 'sql':
      return { type: field.type, array: field.array };
    case 'constant': {
      const type = field.type ?? typeOfConstant(field.value);
      return { type, array: Array.isArray(field.value) && type !== 'json' && type !== 'vector' };
    }
    case 'geo':
      return { type: 'geo' };
    case 'count':
      return { type: 'long', neverNull: true };
    case 'exists':
      return { type: 'boolean', neverNull: true };
    case 'avg':
      return { type: 'double' };
    case 'sum':
      return { type: field.type ?? 'decimal' };
    case 'min':
    case 'max':
    case 'value':
      return { type: field.type };
    case 'ids':
    case 'values':
      return { type: field.type, array: true, neverNull: true };
  }
}

function typeOfConstant(value: Json): FieldType {
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'number') return Number.isInteger(value) ? 'long' : 'double';
  return typeof value === 'string' || value === null ? 'keyword' : 'json';
}
