import { sumBy } from 'es-toolkit';
import { LIMITS } from '@/lib/model/definition/limits';
import { shapeOf, type LeafShape, type Shape } from '@/lib/model/definition/shape';
import type { Encoding } from '@/lib/model/documents/encoding';
import { IndexloomError, type Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import type { Selection } from '@/lib/sources/feed';
import { rootTable, type BoundEntry } from '../catalog/bound-entry';
import { fromTable } from '../quote';
import type { Compilation } from './compilation';
import { memberOf } from './field-json';
import { rootConditions } from './filter-sql';
import { isIndexedInOrder, isUnique } from './join';
import { leafJson } from './leaf-json';
import { objectJson } from './object-json';
import { joinedSql, relatedSql } from './related-sql';
import { createScope, outputsOf, project, scopeSql, type Scope } from './scope';
import { isRange, keyList, keyOperands, selectionSql } from './selection';
import { outputsSql, where } from './step-sql';

const MOST_REREADS = 3;

export interface CompiledQuery extends Pick<Compilation, 'faults' | 'problems' | 'constants'> {
  /**
   * Gives, in key order: the text of each key column, then the JSON of the field that is the id, if one is, and then
   * the document as one line of JSON.
   */
  sql(selection: Selection): string;
}

export function compileQuery(bound: BoundEntry, encoding: Encoding): CompiledQuery {
  const compilation: Compilation = { bound, encoding, faults: [], problems: [], constants: [], relations: 0 };
  const root = createScope('_root', rootTable(bound));
  const key = keyOperands(bound);
  if (key.length > 0 && isUnique(root.table, bound.entry.key)) root.key = bound.entry.key;
  const keyOutputs = key.map((column) => project(root, column));
  const columns = [...keyOutputs.map(({ sql }) => `${sql}::text`), ...documentColumns(compilation, root)];
  const conditions = rootConditions(bound);
  const rereads = conditions.length === 0 && isCheapToReread(root, bound.entry.key);

  function sql(selection: Selection): string {
    const scan =
      `select ${['true as present', ...outputsSql(outputsOf(root))].join(', ')}\n  from ${fromTable(root.table)}` +
      where([...selectionSql(key, selection), ...conditions]) +
      ('limit' in selection
        ? ` limit ${selection.limit} offset ${selection.offset}`
        : root.computed
          ? ' offset 0'
          : '');
    const rows =
      isRange(selection) && rereads ? `${root.alias} as not materialized (\n  ${scan}\n)` : scopeSql(root, scan);
    return [
      `with ${[rows, ...relatedSql({ bound, selection, root }, root)].join(', ')}`,
      `select ${columns.join(', ')} as document`,
      `from ${joinedSql(root)}`,
      // A range also reads the related rows of root rows that are not documents.
      'where coalesce(_root.present, false)',
      ...(key.length > 0 ? [`order by ${keyList(keyOutputs)}`] : []),
    ].join('\n');
  }

  const { faults, problems, constants } = compilation;
  return { sql, faults, problems: [...problems, ...sizeProblems(compilation, root)], constants };
}

/** For a few relations, reading their join columns again along an index costs less than keeping the whole rows. */
function isCheapToReread({ table, related, computed, numbered }: Scope, key: string[]): boolean {
  const indexed = table.kind === 'table' && key.length > 0 && isIndexedInOrder(table, key);
  return indexed && !computed && !numbered && related.size <= MOST_REREADS;
}

function sizeProblems({ relations }: Compilation, root: Scope): Problem[] {
  const tooMany = (code: string, count: number, what: string, most: number): Problem[] => {
    const message = `This index reads ${count} ${what}, and at most ${most} are allowed`;
    return count > most ? [errorAt(['fields'], code, message, 'Split it into several indexes.')] : [];
  };
  return [
    ...tooMany('too_many_relations', relations, 'relations', LIMITS.relations),
    ...tooMany('too_many_values', widestRow(root), 'different values for one row', LIMITS.rowValues),
  ];
}

function widestRow({ outputs, related }: Scope): number {
  const groups = [...related.values()];
  const own = outputs.size + sumBy(groups, (group) => group.parentKey.length + group.outputs.length);
  return Math.max(own, ...groups.map(({ scope }) => widestRow(scope)));
}

function documentColumns(compilation: Compilation, root: Scope): string[] {
  const { id, geoAttribute, nulls } = compilation.encoding;
  const shapes = shapeOf(compilation.bound.entry.fields);
  const point =
    geoAttribute && shapes.find((shape): shape is LeafShape => shape.node === 'leaf' && shape.type === 'geo');
  const replaced = (shape: Shape): boolean =>
    (id.from === 'key' && shape.name === id.attribute) || (Boolean(point) && shape.name === geoAttribute);
  const members = shapes.filter((shape) => !replaced(shape)).map((shape) => memberOf(compilation, root, shape));
  if (point) members.push({ name: geoAttribute, json: leafJson(compilation, root, point, 'lng') });
  const document = objectJson(members, nulls);
  if (id.from !== 'field') return [document];
  const member = members.find(({ name }) => name === id.field);
  if (!member)
    throw new IndexloomError('id_field_missing', `The id is taken from "${id.field}", which is not a field.`);
  return [member.json, document];
}
