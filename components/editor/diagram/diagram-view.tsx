import '@xyflow/react/dist/base.css';
import { useQueries, type UseQueryResult } from '@tanstack/react-query';
import {
  Background,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useViewportStore,
  type Connection,
  type Edge,
} from '@xyflow/react';
import { uniqBy } from 'es-toolkit';
import { Maximize, Plus, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useState, type CSSProperties, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import type { Table } from '@/lib/model/catalog';
import { samePath, setAt } from '@/lib/model/edits/at-path';
import type { TableName } from '@/lib/model/relation';
import { handMadeRelation } from '@/lib/model/suggestions/relations';
import { embeddedRelation } from '@/lib/model/suggestions/starting-mapping';
import { sameTable, tableId } from '@/lib/model/suggestions/table-names';
import { TablePicker } from '../form/catalog-settings';
import { useActions, useEditor } from '../state/editor-context';
import { tableQuery, useSourceId } from '../state/use-catalog';
import { useAddRelated } from '../tables/use-add-related';
import { boxesOf, holdsSelection, type Box } from './graph';
import { layOut } from './lay-out';
import { TableBox } from './table-box';

const NODE_TYPES = { table: TableBox };
const FIT = { padding: 0.05, maxZoom: 1 };
const READABLE_ZOOM = 0.8;
const COLOURS = {
  '--xy-background-pattern-color': 'var(--color-line-strong)',
  '--xy-connectionline-stroke': 'var(--color-accent)',
  '--xy-attribution-background-color': 'var(--color-canvas)',
} as CSSProperties;

function loaded(results: UseQueryResult<Table>[]): Table[] {
  return results.flatMap(({ data }) => data ?? []);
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
  const { fitView, getZoom, zoomIn, zoomOut } = useReactFlow();
  const addRelated = useAddRelated();
  const sourceId = useSourceId();
  const [loose, setLoose] = useState<TableName>();
  const [unfolded, setUnfolded] = useState<string[]>([]);

  const boxes = useMemo(
    (): Box[] => [
      ...boxesOf(pipeline, position),
      ...(loose ? [{ id: 'loose', table: loose, fields: [], mapped: new Map() }] : []),
    ],
    [pipeline, position, loose],
  );
  const names = uniqBy(
    boxes.map(({ table }) => table),
    tableId,
  );
  const tables = useQueries({ queries: names.map((name) => tableQuery(sourceId, name)), combine: loaded });
  const nodes = useMemo(
    () => layOut({ boxes, tables, unfolded, unfold: (id) => setUnfolded((ids) => [...ids, id]) }),
    [boxes, tables, unfolded],
  );
  const edges = boxes.flatMap(({ id, join, fields }) =>
    Object.entries(join?.match ?? {}).map(([sourceHandle, targetHandle]): Edge => {
      const active = fields.some(({ path }) => samePath(path, selected));
      const style = { stroke: `var(--color-${active ? 'accent' : 'muted'})`, strokeWidth: active ? 2 : 1.25 };
      return { id: `${id} ${sourceHandle}`, source: join?.from ?? '', sourceHandle, target: id, targetHandle, style };
    }),
  );

  // Beside the inspector the whole diagram would be too small to read, so there the selected table is centred.
  const inspected = inspecting ? boxes.findLast((box) => holdsSelection(box, selected))?.id : undefined;
  const size = useViewportStore(({ width, height }) => `${width} ${height}`);
  useEffect(() => {
    const zoom = Math.max(getZoom(), READABLE_ZOOM);
    void fitView(inspected ? { nodes: [{ id: inspected }], minZoom: zoom, maxZoom: zoom } : FIT);
  }, [fitView, getZoom, boxes.length, tables.length, inspected, size]);

  function connect({ source, sourceHandle, target, targetHandle }: Connection): void {
    const [from, to] = [source, target].map((id) => boxes.find((box) => box.id === id));
    const near = from && tables.find((table) => sameTable(table, from.table));
    if (!from?.level || !to || !near || !sourceHandle || !targetHandle) return;
    const { join } = to;
    if (join?.from === from.id) {
      edit((current) =>
        join.paths.reduce((edited, path) => setAt(edited, [...path, sourceHandle], targetHandle), current),
      );
      return;
    }
    const match = { [sourceHandle]: targetHandle };
    addRelated(from.level, to.table, (far) => embeddedRelation(handMadeRelation(near, far, match), far), {
      inspect: true,
    });
    setLoose(undefined);
  }

  return (
    <div className="min-h-0 flex-1 bg-canvas [&_.react-flow\_\_attribution_a]:text-muted!">
      <ReactFlow
        aria-label="Tables and joins"
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        style={COLOURS}
        fitView
        fitViewOptions={FIT}
        minZoom={0.15}
        connectionRadius={60}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        deleteKeyCode={null}
        onConnect={connect}
        onEdgeClick={(_, { target }) =>
          select(boxes.find(({ id }) => id === target)?.fields[0]?.path ?? selected, true)
        }
        onPaneClick={() => select(selected, false)}
      >
        <Background gap={16} />
        <Panel position="top-left" className="flex items-center gap-2">
          {!readOnly && (
            <TablePicker
              label="Table to add"
              onChange={setLoose}
              trigger={
                <Button size="sm">
                  <Plus /> Add table
                </Button>
              }
            />
          )}
          {loose && (
            <p role="status" className="rounded bg-canvas px-1 text-xs text-muted">
              Drag from a column to its match in {loose.table}.
            </p>
          )}
        </Panel>
        <Panel position="bottom-left" className="flex rounded-md border bg-surface shadow-card">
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
