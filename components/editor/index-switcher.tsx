import { ChevronsUpDown, Copy, Ellipsis, Plus, Settings2, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { toastError } from '@/components/ui/toast-error';
import { LIMITS } from '@/lib/model/definition/limits';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { setAt } from '@/lib/model/edits/at-path';
import { unusedName } from '@/lib/model/edits/fields';
import { entryPath } from '@/lib/model/edits/outline';
import { startingEntry } from '@/lib/model/suggestions/starting-mapping';
import { Picker } from './form/picker';
import { TablePicker } from './form/settings';
import { useActions, useEditor } from './state/editor-context';
import { useLoadTable } from './state/use-catalog';

/** Picks the index that the editor shows, and adds and removes indexes. */
export function IndexSwitcher({ onSettings }: { onSettings(): void }): ReactNode {
  const { pipeline, entry, position, readOnly } = useEditor();
  const { edit, select } = useActions();
  const loadTable = useLoadTable();
  const { indexes } = pipeline;
  const name = entryName(entry);
  const full = indexes.length >= LIMITS.indexes;

  function add(added: IndexEntry): void {
    edit((current) => {
      const path = entryPath(current.indexes.length);
      const unused = unusedName(entryName(added), current.indexes.map(entryName));
      return { pipeline: setAt(current, path, { ...added, name: unused }), path };
    });
  }

  function remove(): void {
    edit((current) => ({ pipeline: setAt(current, entryPath(position), undefined), path: entryPath(position - 1) }));
    toast(`Removed ${name} from the pipeline`, { description: 'Its index stays in the engine. Undo brings it back.' });
  }

  return (
    <span className="flex min-w-0 items-center gap-0.5 text-fg">
      <Picker
        label="Index"
        value={String(position)}
        options={indexes.map((each, at) => ({
          value: String(at),
          label: entryName(each),
          hint: each.enabled === false ? 'disabled' : undefined,
        }))}
        onChange={(at) => select(entryPath(Number(at)), false)}
        trigger={
          <Button size="sm" aria-label={`Switch index, now ${name}`} className="max-w-48">
            <span className="truncate font-mono">{name}</span>
            {indexes.length > 1 && (
              <span className="font-normal text-muted">{`${position + 1}/${indexes.length}`}</span>
            )}
            <ChevronsUpDown className="text-muted" />
          </Button>
        }
      />
      {!readOnly && (
        <>
          <TablePicker
            label="Table of the new index"
            onChange={(table) => void loadTable(table).then(startingEntry).then(add, toastError)}
            trigger={
              <Button
                variant="ghost"
                size="sm"
                title="Add index"
                aria-label="Add index"
                disabled={full}
                className="w-7 px-0"
              >
                <Plus />
              </Button>
            }
          />
          <Menu
            align="start"
            trigger={
              <Button variant="ghost" size="sm" aria-label="Index actions" className="w-7 px-0">
                <Ellipsis />
              </Button>
            }
          >
            <MenuItem icon={<Settings2 />} onSelect={onSettings}>
              Index settings
            </MenuItem>
            <MenuItem
              icon={<Copy />}
              disabled={full}
              onSelect={() => add(structuredClone(setAt(entry, ['index'], undefined)))}
            >
              Duplicate index
            </MenuItem>
            <MenuItem icon={<Trash2 />} danger disabled={indexes.length === 1} onSelect={remove}>
              Remove index
            </MenuItem>
          </Menu>
        </>
      )}
    </span>
  );
}
