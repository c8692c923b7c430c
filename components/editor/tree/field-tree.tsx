import { xor } from 'es-toolkit';
import { useMemo, useRef, useState, type DragEvent, type KeyboardEvent, type ReactNode } from 'react';
import { isParent } from '@/lib/model/definition/field';
import { samePath, startsWith } from '@/lib/model/edits/at-path';
import { entryPath, fieldAt, fieldsAt, outline, ownerOf, parentOf } from '@/lib/model/edits/outline';
import type { Path, Problem } from '@/lib/model/errors';
import { useActions, useEditor } from '../state/editor-context';
import { dropOn, type Drop } from './drag';
import { fieldCommands, shortcutOf } from './field-commands';
import { rowId, TreeRow, type TreeControls } from './tree-row';
import { ROW_REM, useRowsInView } from './use-rows-in-view';

/** The document as a tree. It holds the focus itself and points at the selected row, so a moved row never loses it. */
export function FieldTree({ frame }: { frame: HTMLElement | null }): ReactNode {
  const { pipeline, position, entry, selected, problems, readOnly } = useEditor();
  const { edit, select } = useActions();
  const tree = useRef<HTMLDivElement>(null);
  const [folded, setFolded] = useState<string[]>([]);
  const [renaming, setRenaming] = useState(false);
  const [drop, setDrop] = useState<Drop>();
  const [dragged, setDragged] = useState(-1);

  const root = { field: undefined, path: entryPath(position), names: [] };
  const fields = outline(pipeline, root.path);
  // A fold opens by itself around the selected field.
  const closed = fields.filter(
    ({ field, path, names }) =>
      isParent(field) && folded.includes(names.join('.')) && !startsWith(parentOf(selected), path),
  );
  const foldAround = (path: Path): Path | undefined => closed.find((row) => startsWith(parentOf(path), row.path))?.path;
  const rows = [root, ...(closed.length > 0 ? fields.filter(({ path }) => !foldAround(path)) : fields)];
  const at = rows.findIndex(({ path }) => samePath(path, selected));
  // The selected row is what the focus points at, and a browser ends a drag whose row has gone.
  const drawn = useRowsInView(frame, rows.length, [at, dragged]);

  const worst = new Map<string, Problem>();
  for (const problem of problems) {
    const owner = ownerOf(problem.path);
    const id = rowId(foldAround(owner) ?? owner);
    if (worst.get(id)?.severity !== 'error') worst.set(id, problem);
  }

  const controls = useMemo<TreeControls>(
    () => ({
      focus: () => tree.current?.focus({ preventScroll: true }),
      toggle: (name) => setFolded((names) => xor(names, [name])),
      startRename: () => setRenaming(!readOnly),
      endRename: () => setRenaming(false),
    }),
    [readOnly],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.metaKey || event.ctrlKey) return;
    const field = fieldAt(pipeline, selected);
    const isClosed = closed.some(({ path }) => samePath(path, selected));
    const go = (to: number) => () => select((rows[to] ?? rows[at] ?? root).path);
    const toggle = (): void => controls.toggle(rows[at]?.names.join('.') ?? '');
    const keys = new Map<string | undefined, () => void>([
      ['Up', go(at - 1)],
      ['Down', go(at + 1)],
      ['Home', go(0)],
      ['End', go(rows.length - 1)],
      ['Left', field && isParent(field) && !isClosed ? toggle : () => select(field ? parentOf(selected) : selected)],
      ['Right', isClosed ? toggle : go(at + 1)],
      ['Enter', () => select(selected, true)],
      ['Escape', () => select(selected, false)],
      ['F2', () => field && controls.startRename()],
      ...fieldCommands(pipeline, selected).map(({ shortcut, apply }) => [shortcut, () => edit(apply)] as const),
    ]);
    const act = keys.get(shortcutOf(event));
    // Alt and Left is the browser's Back, which must not fire just because a field cannot move any further.
    if (act || (event.altKey && event.key.startsWith('Arrow'))) event.preventDefault();
    act?.();
  }

  function dropAt(event: DragEvent): Drop | undefined {
    const row = (event.target as HTMLElement).closest<HTMLElement>('[data-path]');
    const { top, height } = (row ?? event.currentTarget).getBoundingClientRect();
    return dropOn(
      pipeline,
      row ? (JSON.parse(row.dataset.path ?? '') as Path) : root.path,
      (event.clientY - top) / height,
    );
  }

  return (
    <div
      ref={tree}
      role="tree"
      aria-label="Fields"
      aria-activedescendant={rowId(selected)}
      tabIndex={0}
      className="group/tree relative box-content pb-1 outline-none"
      style={{ height: `${rows.length * ROW_REM}rem` }}
      onKeyDown={onKeyDown}
      onClickCapture={({ target }) =>
        (target as Element).closest('input, [aria-haspopup], [role=menu]') || controls.focus()
      }
      onDragStart={({ target }) => setDragged(rows.findIndex(({ path }) => rowId(path) === (target as Element).id))}
      onDragOver={(event) => {
        const next = dropAt(event);
        if (next) event.preventDefault();
        if (next?.side !== drop?.side || next?.row.join() !== drop?.row.join()) setDrop(next);
      }}
      onDragLeave={() => setDrop(undefined)}
      onDrop={(event) => {
        const landing = dropAt(event);
        if (landing) edit(landing.apply);
        setDrop(undefined);
      }}
    >
      {drawn.map((line) => {
        const row = rows[line] ?? root;
        const isSelected = samePath(row.path, selected);
        const problem = worst.get(rowId(row.path));
        return (
          <TreeRow
            key={rowId(row.path)}
            node={row.field ?? entry}
            path={row.path}
            dottedName={row.names.join('.')}
            line={line}
            siblings={row.field ? fieldsAt(pipeline, parentOf(row.path)).length : 1}
            selected={isSelected}
            collapsed={closed.some(({ path }) => path === row.path)}
            renaming={renaming && isSelected}
            readOnly={readOnly}
            severity={problem?.severity}
            problem={problem?.message}
            drop={drop && samePath(drop.row, row.path) ? drop.side : undefined}
            controls={controls}
          />
        );
      })}
    </div>
  );
}
