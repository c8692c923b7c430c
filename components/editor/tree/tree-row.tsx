import { ChevronRight, FileJson, Settings2, X } from 'lucide-react';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { ToneIcon } from '@/components/ui/notice';
import { isParent, type Field } from '@/lib/model/definition/field';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { samePath } from '@/lib/model/edits/at-path';
import { removeField, renameField } from '@/lib/model/edits/fields';
import { positionOf } from '@/lib/model/edits/outline';
import type { Path, Problem } from '@/lib/model/errors';
import type { Notation } from '../form/typed-values';
import { useTyping } from '../form/use-typing';
import { useActions } from '../state/editor-context';
import { entryLabel, sourceLabel, typeLabel } from '../wording';
import { draggable, type Drop } from './drag';
import { FieldIcon } from './field-icon';
import { FieldMenu } from './field-menu';
import { FlagToggles } from './flag-toggles';
import { ROW_REM } from './use-rows-in-view';

/** What a row asks of its tree. */
export interface TreeControls {
  focus(): void;
  toggle(dottedName: string): void;
  startRename(): void;
  endRename(): void;
}

interface TreeRowProps {
  /** A field, or the entry for the first row. */
  node: Field | IndexEntry;
  path: Path;
  dottedName: string;
  /** How many rows are above it, drawn or not. */
  line: number;
  siblings: number;
  selected: boolean;
  collapsed: boolean;
  renaming: boolean;
  readOnly: boolean;
  severity?: Problem['severity'];
  problem?: string;
  drop?: Drop['side'];
  controls: TreeControls;
}

const REMOVE_ICON = <X className="size-3.5" />;

const DROP_MARKS = {
  before: 'shadow-[inset_0_2px_var(--color-accent)]',
  after: 'shadow-[inset_0_-2px_var(--color-accent)]',
  inside: 'shadow-[inset_0_0_0_2px_var(--color-accent)]',
};

/** The widths that the rows and their heading share. */
export const CELLS = { name: 'min-w-0 flex-1 @lg:w-[32%] @lg:flex-none', type: 'w-22 shrink-0' };

export function rowId(path: Path): string {
  return `row-${path.join('-')}`;
}

function Row(props: TreeRowProps): ReactNode {
  const {
    node,
    path,
    dottedName,
    line,
    siblings,
    selected,
    collapsed,
    renaming,
    readOnly,
    severity,
    problem,
    drop,
    controls,
  } = props;
  const { edit, select } = useActions();
  const element = useRef<HTMLDivElement>(null);
  const field = path.length > 2 ? (node as Field) : undefined;
  const name = field?.name ?? entryName(node as IndexEntry);
  const holds = field !== undefined && isParent(field);
  const depth = path.length / 2 - 1;

  useEffect(() => {
    if (selected) element.current?.scrollIntoView({ block: 'nearest' });
  }, [selected, node]);

  return (
    <div
      ref={element}
      id={rowId(path)}
      data-path={JSON.stringify(path)}
      role="treeitem"
      aria-label={field ? dottedName : `Index ${name}`}
      aria-description={problem}
      aria-level={depth + 1}
      aria-posinset={field ? positionOf(path) + 1 : 1}
      aria-setsize={siblings}
      aria-selected={selected}
      aria-expanded={holds ? !collapsed : undefined}
      {...(field && !renaming && !readOnly && draggable({ field: path }))}
      onClick={() => select(path, true)}
      style={{ top: `${line * ROW_REM}rem` }}
      className={cn(
        'group absolute inset-x-0 flex h-7 cursor-default items-center gap-2 pr-1.5 pl-2',
        selected
          ? 'bg-accent-soft -outline-offset-1 outline-accent group-focus-visible/tree:outline'
          : 'hover:bg-subtle',
        // A new relation comes into sight together with its first fields.
        holds && 'scroll-mb-21',
        drop && DROP_MARKS[drop],
      )}
    >
      <span className={cn('flex h-full items-center', field ? CELLS.name : 'max-w-[44%] shrink-0')}>
        {Array.from({ length: Math.max(depth - 1, 0) }, (_, guide) => (
          <span key={guide} className="ml-3 h-full w-1.5 shrink-0 border-l" />
        ))}
        {holds ? (
          <button
            type="button"
            tabIndex={-1}
            aria-label={collapsed ? 'Expand' : 'Collapse'}
            className="grid size-6 shrink-0 place-items-center text-muted"
            onClick={(event) => {
              event.stopPropagation();
              controls.toggle(dottedName);
            }}
          >
            <ChevronRight className={cn('size-3.5', !collapsed && 'rotate-90')} />
          </button>
        ) : field && !isParent(field) ? (
          <FieldIcon field={field} />
        ) : (
          <FileJson className="mx-1.25 size-3.5 shrink-0 text-accent" />
        )}
        {renaming ? (
          <NameInput path={path} onDone={controls.endRename} />
        ) : (
          <span
            title={name}
            className={cn('truncate font-mono text-xs', (holds || !field) && 'font-semibold')}
            onDoubleClick={field && controls.startRename}
          >
            {name}
          </span>
        )}
        {severity && (
          <span title={problem} className="order-last -mt-0.5 ml-1.5">
            <ToneIcon tone={severity === 'error' ? 'danger' : 'warning'} />
          </span>
        )}
        {field && 'required' in field && field.required && (
          <span title="Required" className="font-mono text-xs text-muted">
            *
          </span>
        )}
      </span>
      {field && (
        <span
          className={cn(CELLS.type, 'truncate text-xs', holds ? 'font-medium text-accent' : 'font-mono text-muted')}
        >
          {typeLabel(field)}
        </span>
      )}
      <span className={cn('min-w-0 flex-1 truncate text-xs text-muted', field && 'font-mono @max-lg:hidden')}>
        {field ? sourceLabel(field) : entryLabel(node as IndexEntry)}
      </span>

      <span className={cn('flex shrink-0 justify-end', field && 'w-30')}>
        {field && !isParent(field) && <FlagToggles field={field} path={path} readOnly={readOnly} />}
        <span className="grid w-6 place-items-center">
          {!field && <Settings2 className="size-3.5 text-muted" />}
          {field && !readOnly && selected && (
            <FieldMenu name={name} path={path} onRename={controls.startRename} onClosed={controls.focus} />
          )}
          {field && !readOnly && !selected && (
            <button
              type="button"
              tabIndex={-1}
              title="Remove"
              aria-label="Remove"
              className="invisible grid size-6 place-items-center rounded text-muted group-hover:visible hover:bg-hover hover:text-fg"
              onClick={(event) => {
                event.stopPropagation();
                edit((pipeline) => removeField(pipeline, path));
              }}
            >
              {REMOVE_ICON}
            </button>
          )}
        </span>
      </span>
    </div>
  );
}

const TRIMMED: Notation = { read: (text) => text.trim(), write: String };

/** Enter or a click elsewhere keeps the name, unless it has an error. Escape takes it back. */
function NameInput({ path, onDone }: { path: Path; onDone(): void }): ReactNode {
  const { box, error, takeBack } = useTyping({
    path: [...path, 'name'],
    label: 'Name',
    notation: TRIMMED,
    apply: (pipeline, name) => renameField(pipeline, path, name).pipeline,
  });
  return (
    <input
      {...box}
      autoFocus
      aria-label="Field name"
      aria-invalid={error !== undefined}
      spellCheck={false}
      className="control -ml-1 h-6 px-1 font-mono text-xs"
      onFocus={(event) => event.target.select()}
      onClick={(event) => event.stopPropagation()}
      onBlur={() => {
        if (error) takeBack();
        box.onBlur();
        onDone();
      }}
      onKeyDown={(event) => {
        if (event.key === 'Escape') takeBack();
        if (event.key === 'Enter' || event.key === 'Escape')
          event.currentTarget.closest<HTMLElement>('[role=tree]')?.focus();
      }}
    />
  );
}

/** An edit shares all that it leaves alone, so only the rows that it touches are rendered again. */
export const TreeRow = memo(Row, (before, after) =>
  (Object.keys(after) as (keyof TreeRowProps)[]).every((key) =>
    key === 'path' ? samePath(before.path, after.path) : before[key] === after[key],
  ),
);
