import { isParent, isRelation, type FieldKind } from '@/lib/model/definition/field';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { tableOf, type Hop, type TableName } from '@/lib/model/definition/relation';
import { samePath } from '@/lib/model/edits/at-path';
import { heldColumn } from '@/lib/model/edits/columns';
import { placeHops } from '@/lib/model/edits/hops';
import { entryPath, fieldsOfLevel, levelAt, type Level } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { tableId } from '@/lib/model/suggestions/table-names';

/** One use of a table. Fields that reach it by the same join share the box. */
export interface Box {
  id: string;
  table: TableName;
  /** The join that leads here, with the path of each `match` that states it. */
  join?: { from: string; match: Hop['match']; paths: Path[] };
  /** The entry or the relation whose fields read this table. Only such a box can be joined from. */
  level?: Path;
  /** The fields that end here, or that pass through when `through` is set. */
  fields: { name: string; kind: FieldKind; path: Path }[];
  through?: boolean;
  /** The field that holds each mapped column. */
  mapped: Map<string, Path>;
}

export function holdsSelection({ level, fields, mapped }: Box, selected: Path): boolean {
  const paths = [level, ...fields.map(({ path }) => path), ...mapped.values()];
  return paths.some((path) => path !== undefined && samePath(path, selected));
}

export function boxesOf(pipeline: Pipeline, position: number): Box[] {
  const root = levelAt(pipeline, entryPath(position));
  const boxes = new Map<string, Box>();

  function fill(box: Box, level: Level): void {
    box.level = level.path;
    for (const { field, path } of fieldsOfLevel(pipeline, level)) {
      const columns = field.kind === 'geo' ? [field.lat, field.lon, field.column] : [heldColumn(field)];
      for (const column of columns) if (column !== undefined && !box.mapped.has(column)) box.mapped.set(column, path);
      if (!isRelation(field)) continue;

      let near = box;
      for (const placed of placeHops(field, level.table)) {
        const through = placed.path.length > 0;
        const table = tableOf(placed.hop);
        const shared = JSON.stringify([near.id, tableId(table), placed.hop.match, through]);
        // Two relations that embed the same rows have fields of their own, and so boxes of their own.
        const key = !through && isParent(field) && boxes.get(shared)?.level ? path.join() : shared;
        const join = { from: near.id, match: placed.hop.match, paths: [] };
        near = boxes.get(key) ?? {
          id: [...path, ...placed.path].join('-'),
          table,
          join,
          through,
          fields: [],
          mapped: new Map(),
        };
        boxes.set(key, near);
        near.join?.paths.push([...path, ...placed.path, 'match']);
        near.fields.push({ name: field.name, kind: field.kind, path });
      }
      if (isParent(field)) fill(near, levelAt(pipeline, path));
      else if ('column' in field && field.column && !near.mapped.has(field.column)) near.mapped.set(field.column, path);
    }
  }

  const first: Box = { id: 'root', table: root.table, fields: [], mapped: new Map() };
  boxes.set(first.id, first);
  fill(first, root);
  return [...boxes.values()];
}
