import type { DragEvent } from 'react';
import type { Column } from '@/lib/model/catalog';
import { isParent } from '@/lib/model/definition/field';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { samePath } from '@/lib/model/edits/at-path';
import { includeColumns } from '@/lib/model/edits/columns';
import { moveField, type Edited } from '@/lib/model/edits/fields';
import { canNest, fieldAt, fieldsAt, levelAt, parentOf, positionOf } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';

type Dragged = { field: Path } | { column: Column; level: Path };

export interface Drop {
  row: Path;
  side: 'before' | 'after' | 'inside';
  apply(pipeline: Pipeline): Edited;
}

// A browser hides what is dragged until it is dropped, and a row must know earlier whether to accept it.
let dragged: Dragged | undefined;

export function draggable(item: Dragged): { draggable: true; onDragStart(event: DragEvent): void; onDragEnd(): void } {
  return {
    draggable: true,
    onDragStart(event) {
      event.dataTransfer.setData('application/x-indexloom', '');
      dragged = item;
    },
    onDragEnd() {
      dragged = undefined;
    },
  };
}

/** Where the dragged thing would land, with the pointer `height` of the way down a row. */
export function dropOn(pipeline: Pipeline, row: Path, height: number): Drop | undefined {
  const item = dragged;
  if (!item) return undefined;
  const field = fieldAt(pipeline, row);
  const accepts = (parent: Path): boolean =>
    'field' in item ? canNest(pipeline, item.field, parent) : samePath(levelAt(pipeline, parent).path, item.level);
  const inside = (!field || (isParent(field) && height > 0.3)) && accepts(row);
  if (!inside && !(field && accepts(parentOf(row)))) return undefined;

  const side = inside ? 'inside' : height < 0.5 ? 'before' : 'after';
  const parent = inside ? row : parentOf(row);
  const position = inside ? fieldsAt(pipeline, row).length : positionOf(row) + Number(side === 'after');
  const apply: Drop['apply'] = (current) =>
    'field' in item
      ? moveField(current, item.field, parent, position)
      : includeColumns(current, parent, [item.column], { position });
  return { row, side, apply };
}
