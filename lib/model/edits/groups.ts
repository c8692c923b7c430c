import type { Column } from '../catalog';
import { isAggregate, isRelation, type Field, type FieldOf } from '../definition/field';
import type { Pipeline } from '../definition/pipeline';
import type { Path } from '../errors';
import { columnField } from '../suggestions/column-field';
import { setAt } from './at-path';
import { heldColumn, includedColumns } from './columns';
import { addFields } from './fields';
import { fieldAt, levelAt } from './outline';

/** Groups a relation's rows by these columns, or by none. Its fields and its order keep only what a group still has. */
export function setGroupBy(
  pipeline: Pipeline,
  path: Path,
  groupBy: string[] | undefined,
  columns: Column[] = [],
): Pipeline {
  const field = fieldAt(pipeline, path) as FieldOf<'has_many'>;
  const has = (column: string | undefined): boolean => column === undefined || !groupBy || groupBy.includes(column);
  const kept = (fields: Field[]): Field[] =>
    fields
      .filter((each) => has(heldColumn(each)) && (groupBy || !isAggregate(each) || isRelation(each)))
      .map((each) => (each.kind === 'object' ? { ...each, fields: kept(each.fields) } : each));
  const orderBy = field.orderBy?.filter(({ column }) => has(column));
  const changes = {
    groupBy,
    orderBy: orderBy?.length ? orderBy : undefined,
    keyBy: has(field.keyBy) ? field.keyBy : undefined,
    fields: kept(field.fields),
  };
  const grouped = Object.entries(changes).reduce(
    (edited, [key, value]) => setAt(edited, [...path, key], value),
    pipeline,
  );
  if (!groupBy) return grouped;
  const shown = includedColumns(grouped, levelAt(grouped, path), columns);
  const added = columns.filter(
    ({ name }) => groupBy.includes(name) && !field.groupBy?.includes(name) && !shown.has(name),
  );
  const filled = addFields(
    grouped,
    path,
    added.map((column) => columnField(column, { embedded: true })),
    0,
  ).pipeline;
  return field.groupBy ? filled : addFields(filled, path, [{ name: 'count', kind: 'count' }]).pipeline;
}
