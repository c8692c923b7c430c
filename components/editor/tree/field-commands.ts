import {
  ArrowDown,
  ArrowUp,
  Copy,
  Group,
  IndentDecrease,
  IndentIncrease,
  Trash2,
  Ungroup,
  type LucideIcon,
} from 'lucide-react';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import {
  duplicateField,
  groupField,
  moveField,
  removeField,
  ungroupField,
  type Edited,
} from '@/lib/model/edits/fields';
import { canNest, fieldAt, fieldsAt, parentOf, positionOf } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';

export interface FieldCommand {
  label: string;
  icon: LucideIcon;
  /** As `shortcutOf` spells it. */
  shortcut?: string;
  apply(pipeline: Pipeline): Edited;
}

/** What can be done to a field where it stands. The row's menu and the keyboard both offer all of it. */
export function fieldCommands(pipeline: Pipeline, path: Path): FieldCommand[] {
  const field = fieldAt(pipeline, path);
  if (!field) return [];
  const parent = parentOf(path);
  const position = positionOf(path);
  const siblings = fieldsAt(pipeline, parent);
  const to = (target: Path, at: number) => (current: Pipeline) => moveField(current, path, target, at);
  const here = (change: typeof removeField) => (current: Pipeline) => change(current, path);

  const groups = siblings.flatMap((sibling, at): FieldCommand[] => {
    const target = [...parent, 'fields', at];
    if (sibling.kind !== 'object' || at === position) return [];
    const shortcut = at === position - 1 ? 'Alt+Right' : undefined;
    return [
      { label: `Move into ${sibling.name}`, icon: IndentIncrease, shortcut, apply: to(target, sibling.fields.length) },
    ];
  });
  const commands: (FieldCommand | false)[] = [
    position > 0 && { label: 'Move up', icon: ArrowUp, shortcut: 'Alt+Up', apply: to(parent, position - 1) },
    position < siblings.length - 1 && {
      label: 'Move down',
      icon: ArrowDown,
      shortcut: 'Alt+Down',
      apply: to(parent, position + 2),
    },
    ...groups,
    parent.length > 2 &&
      canNest(pipeline, path, parentOf(parent)) && {
        label: `Move out of ${fieldAt(pipeline, parent)?.name}`,
        icon: IndentDecrease,
        shortcut: 'Alt+Left',
        apply: to(parentOf(parent), positionOf(parent) + 1),
      },
    { label: 'Wrap in an object', icon: Group, apply: here(groupField) },
    field.kind === 'object' && { label: 'Unwrap', icon: Ungroup, apply: here(ungroupField) },
    { label: 'Duplicate', icon: Copy, apply: here(duplicateField) },
    { label: 'Remove', icon: Trash2, shortcut: 'Delete', apply: here(removeField) },
  ];
  return commands.filter((command) => command !== false);
}

export function shortcutOf({ key, altKey }: { key: string; altKey: boolean }): string {
  return (altKey ? 'Alt+' : '') + (key === 'Backspace' ? 'Delete' : key.replace('Arrow', ''));
}
