import {
  Background,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useViewportStore,
  type Edge,
  type OnConnectEnd,
} from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useState, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import { toast } from 'sonner';
import { AddButton, IconButton } from '@/components/ui/button';
import type { TableName } from '@/lib/model/definition/relation';
import { samePath, setAt } from '@/lib/model/edits/at-path';
import { removeField } from '@/lib/model/edits/fields';
import { fieldAt, parentOf } from '@/lib/model/edits/outline';
import { handMadeRelation } from '@/lib/model/suggestions/relations';
import { embeddedRelation } from '@/lib/model/suggestions/starting-mapping';
import { sameTable } from '@/lib/model/suggestions/table-names';
import { TablePicker } from '../form/settings';
import { useActions, useEditor } from '../state/editor-context';
import { useTablesNamed } from '../state/use-catalog';
import { useAddRelated } from '../tables/use-add-related';
import { boxesOf, holdsSelection, type Box } from './graph';
import { layOut, READABLE_ZOOM } from './lay-out';
import { TableBox } from './table-box';

const NODE_TYPES = { table: TableBox };
const MARGIN = 12;
/** The room of the buttons along the top. */
const TOOLS = 48;
const FIT = { padding: { x: `${MARGIN}px`, top: `${TOOLS}px`, bottom: `${MARGIN}px` }, maxZoom: 1 } as const;
const NARROW = 560;
const COLOURS = {
  '--xy-background-color': 'var(--color-canvas)',
  '--xy-background-pattern-color': 'var(--color-line-strong)',
  '--xy-connectionline-stroke': 'var(--color-accent)',
  '--xy-attribution-background-color': 'var(--color-canvas)',
} as CSSProperties;

/** The box of a table that is not joined yet. */
const LOOSE = 'loose';

interface End {
  box: Box;
  column: string;
}

export function DiagramView(): ReactNode {
  const { position } = useEditor();
  return (
    <ReactFlowProvider key={position}>
      <Diagram />
    </ReactFlowProvider>
  );
}

function Diagram(): ReactNode {
  const { pipeline, position, selected, inspecting, readOnly } = useEditor();
  const { edit, select } = useActions();
  const { fitView, zoomIn, zoomOut } = useReactFlow();
  const addRelated = useAddRelated();
  const [loose, setLoose] = useState<TableName>();
  const [unfolded, setUnfolded] = useState<string[]>([]);

  const boxes = useMemo(
    (): Box[] => [
      ...boxesOf(pipeline, position),
      ...(loose ? [{ id: LOOSE, table: loose, fields: [], mapped: new Map() }] : []),
    ],
    [pipeline, position, loose],
  );
  const tables = useTablesNamed(boxes.map(({ table }) => table));
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  const nodes = useMemo(() => {
    const frame = { width: width - 2 * MARGIN, height: height - MARGIN - TOOLS };
    return layOut({ boxes, tables, frame, unfolded, unfold: (id) => setUnfolded((ids) => [...ids, id]) });
  }, [boxes, tables, width, height, unfolded]);
  const edges = boxes.flatMap(({ id, join, fields, followedBy }) =>
    Object.entries(join?.match ?? {}).map(([sourceHandle, targetHandle]): Edge => {
      const active = fields.some(({ path }) => samePath(path, selected));
      const style = {
        stroke: `var(--color-${active ? 'accent' : 'muted'})`,
        strokeWidth: active ? 2 : 1.25,
        strokeDasharray: followedBy && '4 4',
      };
      return { id: `${id} ${sourceHandle}`, source: join?.from ?? '', sourceHandle, target: id, targetHandle, style };
    }),
  );

  // Every table stays in view, unless the inspector leaves so little room that none could be read.
  const inspected = inspecting ? boxes.findLast((box) => holdsSelection(box, selected))?.id : undefined;
  const centred = width < NARROW ? inspected : undefined;
  useEffect(() => {
    void fitView(centred ? { nodes: [{ id: centred }], minZoom: READABLE_ZOOM, maxZoom: READABLE_ZOOM } : FIT);
  }, [fitView, boxes.length, tables.length, centred, width, height]);

  function onKeyDown({ key, target, currentTarget }: KeyboardEvent<HTMLElement>): void {
    // Keys typed in a picker arrive here too, through its portal.
    if (!currentTarget.contains(target as Node)) return;
    if (key === 'Escape') select(selected, false);
    if (key !== 'Delete' && key !== 'Backspace') return;
    currentTarget.focus();
    if (loose) return setLoose(undefined);
    if (!inspecting || !fieldAt(pipeline, selected)) return;
    // With the inspector closed, a second press cannot remove what was never chosen.
    edit((current) => ({ ...removeField(current, selected), path: parentOf(selected) }), { inspect: false });
  }

  function join(start: End, end: End): void {
    // Either end may be dragged: the table that is nearer the root leads.
    const backwards = start.box.id === LOOSE || start.box.join?.from === end.box.id;
    const [from, to] = backwards ? [end, start] : [start, end];
    const existing = to.box.join;
    if (existing?.from === from.box.id) {
      edit((current) =>
        existing.paths.reduce((edited, path) => setAt(edited, [...path, from.column], to.column), current),
      );
      return;
    }
    const near = tables.find((table) => sameTable(table, from.box.table));
    if (!from.box.level || !near) return void toast('A join starts from the root, or from a table that is embedded.');
    const match = { [from.column]: to.column };
    addRelated(from.box.level, to.box.table, (far) => embeddedRelation(handMadeRelation(near, far, match), far), {
      inspect: true,
    });
    setLoose(undefined);
  }

  // React Flow connects only near a handle, and here the whole row of a column is the target.
  const onConnectEnd: OnConnectEnd = (event, { fromHandle }) => {
    const { clientX = 0, clientY = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {};
    const row = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-column]')?.dataset;
    const [start, end] = [fromHandle?.nodeId, row?.box].map((id) => boxes.find((box) => box.id === id));
    if (!start || !end || start === end || !fromHandle?.id || !row?.column) return;
    join({ box: start, column: fromHandle.id }, { box: end, column: row.column });
  };

  return (
    <div
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onClickCapture={({ target, currentTarget }) =>
        currentTarget.contains(target as Node) && !(target as Element).closest('button') && currentTarget.focus()
      }
      className="min-h-0 flex-1 bg-canvas outline-none [&_.react-flow\_\_attribution_a]:text-muted!"
    >
      <ReactFlow
        aria-label="Tables and joins"
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        style={COLOURS}
        fitView
        fitViewOptions={FIT}
        minZoom={0.15}
        connectionRadius={0}
        connectOnClick={false}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        deleteKeyCode={null}
        onConnectEnd={onConnectEnd}
        onEdgeClick={(_, { target }) => {
          const box = boxes.find(({ id }) => id === target);
          select(box?.fields[0]?.path ?? box?.followedBy ?? selected, true);
        }}
        onPaneClick={() => select(selected, false)}
      >
        <Background gap={16} />
        <Panel position="top-left" className="m-2.5! flex items-center gap-2">
          {!readOnly && (
            <TablePicker label="Table to add" onChange={setLoose} trigger={<AddButton>Add table</AddButton>} />
          )}
          {loose && (
            <p role="status" className="rounded bg-canvas px-1 text-xs text-muted">
              Drag a column onto its match in {loose.table}.
            </p>
          )}
        </Panel>
        <Panel position="top-right" className="m-2.5! flex rounded-md border bg-surface shadow-card">
          <IconButton label="Zoom out" size="sm" onClick={() => void zoomOut()}>
            <ZoomOut />
          </IconButton>
          <IconButton label="Zoom in" size="sm" onClick={() => void zoomIn()}>
            <ZoomIn />
          </IconButton>
          <IconButton label="Fit to the window" size="sm" onClick={() => void fitView(FIT)}>
            <Maximize />
          </IconButton>
        </Panel>
      </ReactFlow>
    </div>
  );
}
