import type { Node } from '@xyflow/react';
import { maxBy, sortBy, sum, union } from 'es-toolkit';
import type { Table } from '@/lib/model/catalog';
import { sameTable } from '@/lib/model/suggestions/table-names';
import { columnTypeLabel } from '../wording';
import type { Box } from './graph';

/** The heights that `TableBox` gives its parts. */
const HEADER = 32;
const ROW = 22;
const BORDERS = 2;

/** Its text is 12 pixels high, so at this zoom it is still about 10. */
export const READABLE_ZOOM = 0.85;

/** From the most to the least that a box shows. Joined columns are always shown, and mapped ones come next. */
const DETAILS = [
  { columns: 14, width: 188, gap: 56, spacing: 18 },
  { columns: 8, width: 188, gap: 48, spacing: 14 },
  { columns: 8, width: 152, gap: 32, spacing: 14 },
  { columns: 4, width: 188, gap: 48, spacing: 12 },
  { columns: 4, width: 152, gap: 32, spacing: 12 },
  { columns: 0, width: 188, gap: 48, spacing: 10 },
  { columns: 0, width: 152, gap: 32, spacing: 10 },
  { columns: 0, width: 132, gap: 24, spacing: 8 },
] as const;
type Detail = (typeof DETAILS)[number];

/** `inward` and `outward` say on which side a join touches it. */
interface BoxColumn {
  name: string;
  type?: string;
  inward: boolean;
  outward: boolean;
}

export type BoxNode = Node<{ box: Box; columns: BoxColumn[]; hidden: number; unfold(): void }, 'table'>;
type SizedNode = BoxNode & Size;

interface Size {
  width: number;
  height: number;
}

interface Drawing {
  boxes: Box[];
  tables: Table[];
  /** The room that there is. */
  frame: Size;
  unfolded: string[];
  unfold(id: string): void;
}

/** Left to right from the root, with as many columns in each box as leave the whole readable. */
export function layOut(drawing: Drawing): SizedNode[] {
  const zoomAt = (detail: Detail): number => {
    // A box that was opened by hand must not fold the others.
    const nodes = place({ ...drawing, unfolded: [] }, detail);
    const right = Math.max(...nodes.map(({ position, width }) => position.x + width));
    const bottom = Math.max(...nodes.map(({ position, height }) => position.y + height));
    return Math.min(drawing.frame.width / right, drawing.frame.height / bottom, READABLE_ZOOM);
  };
  return place(drawing, maxBy([...DETAILS], zoomAt) ?? DETAILS[0]);
}

function nodeOf(box: Box, { boxes, tables, unfolded, unfold }: Drawing, detail: Detail): SizedNode {
  const catalog = tables.find((table) => sameTable(table, box.table));
  const types = new Map(catalog?.columns.map((column) => [column.name, columnTypeLabel(catalog, column)]));
  const outward = boxes.flatMap(({ join }) => (join?.from === box.id ? Object.keys(join.match) : []));
  const inward = Object.values(box.join?.match ?? {});
  const joined = union(inward, outward);
  const all = union([...types.keys()], [...joined, ...box.mapped.keys()]);
  // A table that is not joined yet is there to have one of its columns picked.
  const limit = Math.max(box.join || box.level ? detail.columns : DETAILS[0].columns, joined.length);
  const room = unfolded.includes(box.id) || all.length <= limit + 1 ? Infinity : limit;
  const shown = new Set(union(joined, [...box.mapped.keys(), ...all]).slice(0, room));
  const columns = all
    .filter((name) => shown.has(name))
    .map((name) => ({
      name,
      type: detail.width === DETAILS[0].width ? types.get(name) : undefined,
      inward: inward.includes(name),
      outward: outward.includes(name),
    }));
  const hidden = all.length - columns.length;
  const rows = columns.length + Number(hidden > 0) + (box.notes?.length ?? 0) + (box.through ? 0 : box.fields.length);
  const size = { width: detail.width, height: HEADER + rows * ROW + BORDERS };
  const data = { box, columns, hidden, unfold: () => unfold(box.id) };
  return { id: box.id, type: 'table', ...size, measured: size, position: { x: 0, y: 0 }, data };
}

/**
 * The joins form a tree. So when each rank is stacked in the order of the columns that its lines start from, no two
 * joins cross, and the drawing is no higher than its highest rank.
 */
function place(drawing: Drawing, detail: Detail): SizedNode[] {
  const nodes = drawing.boxes.map((box) => nodeOf(box, drawing, detail));
  const parentOf = ({ data: { box } }: SizedNode): SizedNode | undefined =>
    nodes.find(({ id }) => id === (box.join?.from ?? (box.level ? undefined : nodes[0]?.id)));
  const parents = new Map(nodes.map((node) => [node, parentOf(node)]));
  const ranks = [nodes.slice(0, 1)];
  for (const rank of ranks) {
    const next = nodes.filter((node) => rank.some((each) => each === parents.get(node)));
    if (next.length > 0) ranks.push(next);
  }
  const heightOf = (rank: SizedNode[]): number =>
    sum(rank.map(({ height }) => height + detail.spacing)) - detail.spacing;
  const height = Math.max(...ranks.map(heightOf));
  const portOf = ({ data }: SizedNode, column?: string): number =>
    HEADER + ROW * (data.columns.findIndex(({ name }) => name === column) + 0.5);

  for (const [depth, rank] of ranks.entries()) {
    const wishes = rank.map((node) => {
      const parent = parents.get(node);
      const [from, to] = Object.entries(node.data.box.join?.match ?? {})[0] ?? [];
      const start = parent && from !== undefined ? parent.position.y + portOf(parent, from) : height;
      return { node, start, top: parent ? start - portOf(node, to) : (height - node.height) / 2 };
    });
    let [free, needed] = [0, heightOf(rank)];
    for (const { node, top } of sortBy(wishes, ['start'])) {
      // Level with the column that leads to it, as far as its neighbours leave room.
      const y = Math.min(Math.max(top, free), height - needed);
      node.position = { x: depth * (detail.width + detail.gap), y };
      free = y + node.height + detail.spacing;
      needed -= node.height + detail.spacing;
    }
  }
  return nodes;
}
