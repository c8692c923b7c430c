import type { FieldOf } from '@/lib/model/definition/field';
import type { ObjectShape, Shape } from '@/lib/model/definition/shape';
import type { Compilation } from './compilation';
import { markerSql, type Fault } from './fault';
import { leafJson } from './leaf-json';
import { objectJson, type Member } from './object-json';
import { tooDeepSql } from './reach-sql';
import { output, outputItems, relate } from './related';
import { projectColumn, type Scope } from './scope';
import { plainText } from './values/plain-text';

export function memberOf(compilation: Compilation, scope: Scope, shape: Shape): Member {
  const member = wholeMember(compilation, scope, shape);
  const related = [...scope.related.values()].find(({ readers }) => readers.has(shape.field));
  const faults = (related ? tooDeepSql(related) : []).map(({ sql, maxDepth }) => {
    const fault: Fault = { code: 'tree_too_deep', field: shape.names.join('.'), maxDepth };
    return `when ${sql} then ${markerSql(compilation.faults, fault)}`;
  });
  return faults.length > 0 ? { ...member, json: `case ${faults.join(' ')} else ${member.json} end` } : member;
}

function wholeMember(compilation: Compilation, scope: Scope, shape: Shape): Member {
  const { name, field } = shape;
  if (shape.node === 'object' && shape.cardinality !== 'one') return manyMember(compilation, scope, shape);
  const json = shape.node === 'leaf' ? leafJson(compilation, scope, shape) : oneJson(compilation, scope, shape);
  if (!('required' in field && field.required)) return { name, json, neverNull: shape.neverNull };
  const fault = markerSql(compilation.faults, { code: 'required_null', field: shape.names.join('.') });
  return { name, json: `coalesce(${json}, ${fault})`, neverNull: true };
}

function childrenJson(compilation: Compilation, scope: Scope, { children }: ObjectShape): string {
  const members = children.map((child) => memberOf(compilation, scope, child));
  return objectJson(members, compilation.encoding.nulls);
}

function oneJson(compilation: Compilation, scope: Scope, shape: ObjectShape): string {
  const field = shape.field as FieldOf<'object' | 'belongs_to' | 'has_one'>;
  if (field.kind === 'object') return childrenJson(compilation, scope, shape);
  const orderBy = field.kind === 'has_one' ? field.orderBy : undefined;
  const related = relate(compilation, scope, field, { limit: 1, orderBy });
  return output(related, { item: childrenJson(compilation, related.scope, shape) });
}

function manyMember(compilation: Compilation, scope: Scope, shape: ObjectShape): Member {
  const field = shape.field as FieldOf<'has_many' | 'many_to_many'>;
  const { name, orderBy, limit, keyBy, groupBy } = field;
  const related = relate(compilation, scope, field, {
    orderBy,
    limit,
    groupBy,
    own: keyBy !== undefined || limit === 1,
  });
  const item = childrenJson(compilation, related.scope, shape);
  if (keyBy === undefined) return { name, json: outputItems(related, item), brackets: ['[', ']'] };
  const key = `to_json(${plainText(projectColumn(related.scope, keyBy))})::text`;
  related.needed = related.once = key;
  return { name, json: outputItems(related, `concat(${key}, ':', ${item})`), brackets: ['{', '}'] };
}
