import { Handle, Position, useUpdateNodeInternals, type NodeProps } from '@xyflow/react';
import { ArrowUpDown, Braces, Group, Repeat2, Table2 } from 'lucide-react';
import { useEffect, type CSSProperties, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { samePath } from '@/lib/model/edits/at-path';
import type { Path } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { shortName } from '@/lib/model/suggestions/table-names';
import { useActions, useEditor } from '../state/editor-context';
import { holdsSelection } from './graph';
import type { BoxNode } from './lay-out';

const ROW = 'flex h-5.5 w-full items-center gap-2 px-2.5 text-left -outline-offset-2';
const HANDLE = 'size-2! rounded-full border border-muted bg-surface! opacity-0 group-hover:opacity-100 ';

/** Stretches a handle over its row, so that a drag can start anywhere on it. */
const GRIP = 'before:absolute before:-inset-y-2 before:right-0 before:w-(--grip) before:cursor-pointer';

const NOTES = {
  path: [Braces, 'The key is at'],
  repeat: [Repeat2, 'Repeats by'],
  order: [ArrowUpDown, 'Ordered by'],
  group: [Group, 'Grouped by'],
} as const;

export function TableBox({ id, width = 0, data: { box, columns, hidden, unfold } }: NodeProps<BoxNode>): ReactNode {
  const { selected, readOnly } = useEditor();
  const { select } = useActions();
  const remeasure = useUpdateNodeInternals();
  const names = JSON.stringify([width, columns.map(({ name }) => name)]);
  useEffect(() => remeasure(id), [remeasure, id, names]);

  const owner = box.level ?? box.fields[0]?.path ?? box.followedBy;
  const isSelected = (path?: Path): boolean => path !== undefined && samePath(path, selected);
  const active = holdsSelection(box, selected);
  const roomy = width > 170;
  const role = box.followedBy ? 'followed' : box.join ? box.through && 'through' : box.level ? 'root' : 'not joined';
  return (
    <div
      role="group"
      style={{ '--grip': `${width - 4}px` } as CSSProperties}
      aria-label={`Table ${shortName(box.table)}`}
      className={cn(
        'pointer-events-auto rounded-lg border bg-surface font-mono text-xs shadow-card',
        active ? 'border-accent ring-2 ring-accent/20' : 'border-line-strong',
        (!owner || box.followedBy) && 'border-dashed',
      )}
    >
      <button
        type="button"
        className={cn(ROW, 'h-8 rounded-t-[7px] border-b bg-subtle')}
        onClick={() => owner && select(owner, true)}
      >
        <Table2 className="size-3.5 shrink-0 text-muted" />
        <span className="truncate font-semibold">{shortName(box.table)}</span>
        {roomy && `${shortName(box.table)}${role}`.length < 20 && (
          <span className="ml-auto shrink-0 font-sans text-muted">{role}</span>
        )}
      </button>
      {columns.map(({ name, type, inward, outward }) => {
        const path = box.mapped.get(name);
        return (
          <div
            key={name}
            data-box={id}
            data-column={name}
            className={cn(
              'group relative hover:bg-subtle',
              ROW,
              isSelected(path) && 'bg-accent-soft hover:bg-accent-soft',
            )}
            onClick={() => path && select(path, true)}
          >
            <Handle
              type="target"
              position={Position.Left}
              id={name}
              isConnectable={false}
              className={cn(HANDLE, inward && 'opacity-100')}
            />
            <span className={cn('size-1.5 shrink-0 rounded-full', path ? 'bg-accent' : 'bg-line-strong')} />
            <span className={cn('truncate', !path && 'text-muted')}>{name}</span>
            <span className="ml-auto shrink-0 text-[0.625rem] text-muted">{type}</span>
            <Handle
              type="source"
              position={Position.Right}
              id={name}
              isConnectable={!readOnly}
              className={cn(HANDLE, GRIP, outward && 'opacity-100')}
            />
          </div>
        );
      })}
      {hidden > 0 && (
        <button type="button" className={cn(ROW, 'font-sans text-muted hover:text-fg')} onClick={unfold}>
          {countOf(hidden, 'more column')}
        </button>
      )}
      {box.notes?.map(({ kind, text }) => {
        const [Icon, label] = NOTES[kind];
        return (
          <p key={kind} title={`${label} ${text}`} className={cn(ROW, 'gap-1.5 border-t text-muted')}>
            <Icon role="img" aria-label={label} className="size-3 shrink-0 text-accent" />
            <span className="truncate">{text}</span>
          </p>
        );
      })}
      {!box.through &&
        box.fields.map(({ name, kind, path }) => (
          <button
            key={path.join()}
            type="button"
            className={cn(
              ROW,
              'border-t bg-accent-soft text-accent last:rounded-b-[7px]',
              isSelected(path) && 'font-semibold',
            )}
            onClick={() => select(path, true)}
          >
            <span className="truncate">{name}</span>
            {roomy && <span className="ml-auto shrink-0 font-sans">{kind.replaceAll('_', ' ')}</span>}
          </button>
        ))}
    </div>
  );
}
