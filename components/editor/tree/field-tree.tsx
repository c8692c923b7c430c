import { xor } from 'es-toolkit';
import { useMemo, useRef, useState, type DragEvent, type KeyboardEvent, type ReactNode } from 'react';
import { samePath, startsWith } from '@/lib/model/edits/at-path';
import { renameField } from '@/lib/model/edits/fields';
import { entryPath, fieldAt, outline, ownerOf, parentOf } from '@/lib/model/edits/outline';
import type { Path, Problem } from '@/lib/model/errors';
import { isParent } from '@/lib/model/field';
import { LIMITS } from '@/lib/model/limits';
import { useActions, useEditor } from '../state/editor-context';
import { dropOn, type Drop } from './drag';
import { fieldCommands, shortcutOf } from './field-commands';
import { rowId, TreeRow, type TreeControls } from './tree-row';

/** The document as a tree. It holds the focus itself and points at the selected row, so a moved row never loses it. */
export function FieldTree(): ReactNode {
  const { pipeline, position, entry, selected, problems, readOnly } = useEditor();
  const { edit, select } = useActions();
  const tree = useRef<HTMLDivElement>(null);
  const [folded, setFolded] = useState<string[]>([]);
  const [renaming, setRenaming] = useState(false);
  const [drop, setDrop] = useState<Drop>();

  const root = { node: entry, path: entryPath(position), dottedName: '' };
  const fields = outline(pipeline, root.path).map(({ field, path, names }) => ({
    node: field,
    path,
    dottedName: names.join('.'),
  }));
  // A fold opens by itself around the selected field.
  const closed = fields.filter(
    ({ path, dottedName }) => folded.includes(dottedName) && !startsWith(parentOf(selected), path),
  );
  const foldAround = (path: Path): Path | undefined => closed.find((row) => startsWith(parentOf(path), row.path))?.path;
  const rows = [root, ...fields.filter(({ path }) => !foldAround(path))];

  // Rows are keyed by name where that is unique, so that a new field does not rewrite every row below it.
  const uses = new Map<string, number>();
  for (const { dottedName } of rows) uses.set(dottedName, (uses.get(dottedName) ?? 0) + 1);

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
      endRename(path, text = '') {
        setRenaming(false);
        const name = text.trim().slice(0, LIMITS.nameLength);
        edit((current) => (name && name !== fieldAt(current, path)?.name ? renameField(current, path, name) : current));
      },
    }),
    [edit, readOnly],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.metaKey || event.ctrlKey) return;
    const at = rows.findIndex(({ path }) => samePath(path, selected));
    const field = fieldAt(pipeline, selected);
    const isClosed = closed.some(({ path }) => samePath(path, selected));
    const go = (to: number) => () => select((rows[to] ?? rows[at] ?? root).path);
    const toggle = (): void => controls.toggle(rows[at]?.dottedName ?? '');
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
      className="group/tree pb-1 outline-none"
      onKeyDown={onKeyDown}
      onClickCapture={({ target }) =>
        (target as Element).closest('input, [aria-haspopup], [role=menu]') || controls.focus()
      }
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
      {rows.map((row) => {
        const isSelected = samePath(row.path, selected);
        const problem = worst.get(rowId(row.path));
        return (
          <TreeRow
            key={uses.get(row.dottedName) === 1 ? `.${row.dottedName}` : rowId(row.path)}
            {...row}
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
