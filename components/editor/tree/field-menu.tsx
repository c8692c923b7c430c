import { Ellipsis, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu, MenuItem } from '@/components/ui/menu';
import type { Path } from '@/lib/model/errors';
import { useActions, useEditor } from '../state/editor-context';
import { fieldCommands } from './field-commands';

interface FieldMenuProps {
  name: string;
  path: Path;
  onRename(): void;
  onClosed(): void;
}

export function FieldMenu({ name, path, onRename, onClosed }: FieldMenuProps): ReactNode {
  const { pipeline } = useEditor();
  const { edit } = useActions();
  const item = (label: string, icon: ReactNode, shortcut: string | undefined, act: () => void): ReactNode => (
    <MenuItem key={label} icon={icon} onSelect={act} aria-keyshortcuts={shortcut}>
      {label}
      <kbd aria-hidden className="float-right pl-6 font-sans text-xs leading-5 text-muted">
        {shortcut}
      </kbd>
    </MenuItem>
  );
  const trigger = (
    <button
      type="button"
      aria-label={`Actions for ${name}`}
      className="grid size-6 place-items-center rounded hover:bg-hover"
    >
      <Ellipsis className="size-4" />
    </button>
  );
  return (
    // The tree takes the focus back itself, since the row that held this button may have moved or gone.
    <Menu
      trigger={trigger}
      onCloseAutoFocus={(event) => {
        event.preventDefault();
        if (document.activeElement === document.body) onClosed();
      }}
      onClick={(event) => event.stopPropagation()}
    >
      {item('Rename', <Pencil />, 'F2', onRename)}
      {fieldCommands(pipeline, path).map(({ label, icon: Icon, shortcut, apply }) =>
        item(label, <Icon />, shortcut, () => edit(apply)),
      )}
    </Menu>
  );
}
