import type { FieldOf, ParentField } from '@/lib/model/field';
import type { Shape, ObjectShape } from '@/lib/model/shape';
import type { Compilation } from './compilation';
import { markerSql } from './fault';
import { leafJson } from './leaf-json';
import { objectJson, type Member } from './object-json';
import { output, outputItems, relate } from './related';
import { projectColumn, type Scope } from './scope';
import { plainText } from './values/plain-text';

export function memberOf(compilation: Compilation, scope: Scope, shape: Shape): Member {
  const { name, field } = shape;
  const json = shape.node === 'leaf' ? leafJson(compilation, scope, shape) : parentJson(compilation, scope, shape);
  if (!('required' in field && field.required)) return { name, json, neverNull: shape.neverNull };
  const fault = markerSql(compilation.faults, { code: 'required_null', field: shape.names.join('.') });
  return { name, json: `coalesce(${json}, ${fault})`, neverNull: true };
}

function parentJson(compilation: Compilation, scope: Scope, shape: ObjectShape): string {
  const field = shape.field as ParentField;
  const objectIn = (rows: Scope): string => {
    const members = shape.children.map((child) => memberOf(compilation, rows, child));
    return objectJson(members, compilation.encoding.nulls);
  };
  if (field.kind === 'object') return objectIn(scope);
  if (field.kind === 'has_many' || field.kind === 'many_to_many') return manyJson(compilation, scope, field, objectIn);
  const related = relate(compilation, scope, field, {
    limit: 1,
    orderBy: 'orderBy' in field ? field.orderBy : undefined,
  });
  return output(related, { item: objectIn(related.scope) });
}

function manyJson(
  compilation: Compilation,
  scope: Scope,
  field: FieldOf<'has_many' | 'many_to_many'>,
  objectIn: (rows: Scope) => string,
): string {
  const { orderBy, limit, keyBy } = field;
  const related = relate(compilation, scope, field, { orderBy, limit, own: keyBy !== undefined || limit === 1 });
  let item = objectIn(related.scope);
  if (keyBy !== undefined) {
    const key = `to_json(${plainText(projectColumn(related.scope, keyBy))})::text`;
    related.needed = related.once = key;
    item = `concat(${key}, ':', ${item})`;
  }
  const items = outputItems(related, item);
  return keyBy === undefined ? `concat('[', ${items}, ']')` : `concat('{', ${items}, '}')`;
}
