import { Graph, layout } from '@dagrejs/dagre';
import type { Node } from '@xyflow/react';
import { union } from 'es-toolkit';
import type { Table } from '@/lib/model/catalog';
import { sameTable } from '@/lib/model/suggestions/table-names';
import type { Box } from './graph';

const WIDTH = 188;
/** The heights that `TableBox` gives its parts. */
const HEADER = 32;
const ROW = 22;
const BORDERS = 2;
const FOLDED_COLUMNS = 14;

/** `inward` and `outward` say on which side a join touches it. */
interface BoxColumn {
  name: string;
  type?: string;
  inward: boolean;
  outward: boolean;
}

export type BoxNode = Node<{ box: Box; columns: BoxColumn[]; hidden: number; unfold(): void }, 'table'>;

interface Drawing {
  boxes: Box[];
  tables: Table[];
  unfolded: string[];
  unfold(id: string): void;
}

/** Left to right from the root. A wide table shows the columns in use first, and the rest on request. */
export function layOut({ boxes, tables, unfolded, unfold }: Drawing): BoxNode[] {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 18, ranksep: 56 }).setDefaultEdgeLabel(() => ({}));
  const sized = boxes.map((box) => {
    const catalog = tables.find((table) => sameTable(table, box.table))?.columns ?? [];
    const types = new Map(catalog.map(({ name, type }) => [name, type.base]));
    const outward = boxes.flatMap(({ join }) => (join?.from === box.id ? Object.keys(join.match) : []));
    const inward = Object.values(box.join?.match ?? {});
    const joined = union(inward, outward);
    const all = union([...types.keys()], [...joined, ...box.mapped.keys()]);
    const room =
      unfolded.includes(box.id) || all.length <= FOLDED_COLUMNS + 1
        ? Infinity
        : Math.max(FOLDED_COLUMNS, joined.length);
    const shown = new Set(union(joined, [...box.mapped.keys(), ...all]).slice(0, room));
    const columns = all
      .filter((name) => shown.has(name))
      .map((name) => ({ name, type: types.get(name), inward: inward.includes(name), outward: outward.includes(name) }));
    const hidden = all.length - columns.length;
    const rows = columns.length + Number(hidden > 0) + (box.through ? 0 : box.fields.length);
    const size = { width: WIDTH, height: HEADER + rows * ROW + BORDERS };
    graph.setNode(box.id, { ...size });
    if (box.join) graph.setEdge(box.join.from, box.id);
    return {
      id: box.id,
      type: 'table' as const,
      ...size,
      measured: size,
      data: { box, columns, hidden, unfold: () => unfold(box.id) },
    };
  });
  // A table that is not joined yet stands where its join will put it.
  for (const box of boxes) if (!box.join && !box.level) graph.setEdge('root', box.id);
  layout(graph, { disableOptimalOrderHeuristic: true });
  return sized.map((node) => {
    const { x = 0, y = 0 } = graph.node(node.id);
    return { ...node, position: { x: x - node.width / 2, y: y - node.height / 2 } };
  });
}
