import { ArrowUpDown, Funnel, Search, Tags } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { LeafField } from '@/lib/model/definition/field';
import type { Path } from '@/lib/model/errors';
import { useActions } from '../state/editor-context';

/** The icons are made once, so React passes over them when a row renders again. */
export const FLAGS = [
  ['searchable', 'Searchable', <Search key="icon" />],
  ['filterable', 'Filterable', <Funnel key="icon" />],
  ['facet', 'Facet', <Tags key="icon" />],
  ['sortable', 'Sortable', <ArrowUpDown key="icon" />],
] as const;

/** A shortcut for the pointer. From the keyboard the same flags are in the inspector. */
export function FlagToggles({ field, path, readOnly }: { field: LeafField; path: Path; readOnly: boolean }): ReactNode {
  const { set } = useActions();
  return FLAGS.map(([flag, label, icon]) => (
    <button
      key={flag}
      type="button"
      tabIndex={-1}
      disabled={readOnly}
      title={flag === 'searchable' && field.weight ? `${label}, weight ${field.weight}` : label}
      aria-label={label}
      aria-pressed={field[flag] === true}
      className={cn(
        'grid size-6 place-items-center rounded *:size-3.5 enabled:hover:bg-hover',
        field[flag] ? 'text-accent' : 'invisible text-muted/50 enabled:group-hover:visible',
      )}
      onClick={(event) => {
        event.stopPropagation();
        set([...path, flag], !field[flag] || undefined);
      }}
    >
      {icon}
    </button>
  ));
}
