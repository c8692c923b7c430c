import {
  groupOf,
  isAggregate,
  isParent,
  isRelation,
  kindOf,
  type Field,
  type FieldKind,
} from '@/lib/model/definition/field';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { pathIn, tableOf, type Hop, type Relation, type TableName } from '@/lib/model/definition/relation';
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
  /** It is read only by a view or by SQL, and is named under `follows` of what stands at this path. */
  followedBy?: Path;
  /** What its line cannot show: a path in JSON, a walk onwards, an order, groups. */
  notes?: { kind: 'path' | 'repeat' | 'order' | 'group'; text: string }[];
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

  /** The boxes on the way from `start`. `path` is the relation's own. Gives the last. */
  function join(start: Box, relation: Relation, path: Path, owner: { field: Field } | { followedBy: Path }): Box {
    const field = 'field' in owner ? owner.field : undefined;
    return placeHops(relation, start.table).reduce((near, { hop, path: within }) => {
      const through = within.length > 0;
      const table = tableOf(hop);
      const notes = notesOf(hop, through || !field ? undefined : groupOf(field));
      const shared = JSON.stringify([near.id, tableId(table), hop.match, through, notes, !field]);
      // Two relations that embed the same rows have fields of their own, and so boxes of their own.
      const key = !through && field && isParent(field) && boxes.get(shared)?.level ? path.join() : shared;
      const box: Box = boxes.get(key) ?? {
        id: [...path, ...within].join('-'),
        table,
        join: { from: near.id, match: hop.match, paths: [] },
        through,
        ...('followedBy' in owner && owner),
        ...(notes.length > 0 && { notes }),
        fields: [],
        mapped: new Map(),
      };
      boxes.set(key, box);
      box.join?.paths.push([...path, ...within, 'match']);
      if (field) box.fields.push({ name: field.name, kind: kindOf(field), path });
      return box;
    }, start);
  }

  function follow(box: Box, follows: Relation[] = [], followedBy: Path): void {
    for (const [at, relation] of follows.entries()) join(box, relation, [...followedBy, 'follows', at], { followedBy });
  }

  function fill(box: Box, level: Level): void {
    box.level = level.path;
    for (const { field, path } of fieldsOfLevel(pipeline, level)) {
      const far = isRelation(field) ? join(box, field, path, { field }) : box;
      const columns =
        field.kind === 'geo'
          ? [field.lat, field.lon, field.column]
          : [isAggregate(field) && 'column' in field ? field.column : heldColumn(field)];
      for (const column of columns) if (column !== undefined && !far.mapped.has(column)) far.mapped.set(column, path);
      if (field.kind === 'sql') follow(box, field.follows, path);
      if (isParent(field) && isRelation(field)) fill(far, levelAt(pipeline, path));
    }
  }

  const first: Box = { id: 'root', table: root.table, fields: [], mapped: new Map() };
  boxes.set(first.id, first);
  fill(first, root);
  follow(first, pipeline.indexes[position]?.follows, root.path);
  return [...boxes.values()];
}

function notesOf(hop: Hop, group: string[] | undefined): NonNullable<Box['notes']> {
  const { matchPath = {}, repeat, orderBy = [] } = hop;
  const texts = {
    path: Object.keys(matchPath).map((column) => [column, ...pathIn(hop, column)!].join('.')),
    repeat: Object.entries(repeat?.match ?? {}).map((pair) => pair.join(' → ')),
    order: orderBy.map(({ column }) => column),
    group: group ?? [],
  };
  return Object.entries(texts).flatMap(([kind, parts]) =>
    parts.length > 0 ? { kind: kind as keyof typeof texts, text: parts.join(', ') } : [],
  );
}
