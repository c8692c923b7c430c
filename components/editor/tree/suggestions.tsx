import { attempt, uniqBy } from 'es-toolkit';
import { Lightbulb, X } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { z } from 'zod';
import { Tooltip } from '@/components/ui/tooltip';
import { entryPath, levelAt, outline } from '@/lib/model/edits/outline';
import { suggest } from '@/lib/model/suggestions/suggest';
import { sameTable } from '@/lib/model/suggestions/table-names';
import { useActions, useEditor } from '../state/editor-context';
import { useTablesNamed } from '../state/use-catalog';
import { useKnownColumns } from '../state/use-known-columns';

const MAX_SHOWN = 5;

export function Suggestions(): ReactNode {
  const { pipelineId, pipeline, position } = useEditor();
  const { edit } = useActions();
  const known = useKnownColumns();
  const [dismissed, dismiss] = useStoredList(`indexloom dismissed ${pipelineId}`);

  const levels = useMemo(() => {
    const root = entryPath(position);
    const holders = outline(pipeline, root).filter(({ field }) => 'fields' in field && 'match' in field);
    return [root, ...holders.map(({ path }) => path)].map((path) => levelAt(pipeline, path));
  }, [pipeline, position]);
  const tables = useTablesNamed(levels.map(({ table }) => table));
  const offers = useMemo(
    () =>
      levels.flatMap((level) => {
        const table = tables.find((candidate) => sameTable(candidate, level.table));
        const knownColumns = known?.find((candidate) => sameTable(candidate, level.table))?.columns;
        return table ? suggest({ pipeline, level, table, knownColumns }) : [];
      }),
    [pipeline, levels, tables, known],
  );
  const shown = uniqBy(offers, ({ id }) => id).filter(({ id }) => !dismissed.includes(id));
  if (shown.length === 0) return null;

  return (
    <div
      role="group"
      aria-label="Suggestions"
      className="flex shrink-0 items-center gap-1.5 border-t bg-accent-soft px-4 py-2 max-lg:overflow-x-auto lg:flex-wrap"
    >
      <span className="mr-1 flex shrink-0 items-center gap-1.5 text-xs font-medium text-accent">
        <Lightbulb className="size-3.5" /> Suggested
      </span>
      {shown.slice(0, MAX_SHOWN).map(({ id, title, reason, inspect, apply }) => (
        <span
          key={id}
          className="flex h-6 max-w-full shrink-0 items-center rounded-md border border-line-strong bg-surface text-xs hover:border-accent"
        >
          <Tooltip content={reason}>
            <button
              type="button"
              className="h-6 truncate pl-2 hover:text-accent"
              onClick={() => edit(apply, { inspect })}
            >
              {title}
            </button>
          </Tooltip>
          <button
            type="button"
            aria-label={`Dismiss: ${title}`}
            className="grid size-6 shrink-0 place-items-center text-muted hover:text-fg"
            onClick={() => dismiss(id)}
          >
            <X className="size-3" />
          </button>
        </span>
      ))}
      {shown.length > MAX_SHOWN && (
        <span className="shrink-0 text-xs text-muted">and {shown.length - MAX_SHOWN} more</span>
      )}
    </div>
  );
}

/** A list that this browser remembers, where it is allowed to. */
function useStoredList(key: string): [string[], (item: string) => void] {
  const [items, setItems] = useState(
    () => attempt(() => z.array(z.string()).parse(JSON.parse(localStorage.getItem(key) ?? '')))[1] ?? [],
  );
  function add(item: string): void {
    setItems([...items, item]);
    attempt(() => localStorage.setItem(key, JSON.stringify([...items, item])));
  }
  return [items, add];
}
