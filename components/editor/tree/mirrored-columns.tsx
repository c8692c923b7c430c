import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { secretsLeftOut, withAllColumns } from '@/lib/model/definition/all-columns';
import { tableOf } from '@/lib/model/definition/relation';
import { addFields } from '@/lib/model/edits/fields';
import { entryPath } from '@/lib/model/edits/outline';
import { countOf } from '@/lib/model/format';
import { useActions, useEditor } from '../state/editor-context';
import { useTable } from '../state/use-catalog';
import { typeLabel } from '../wording';

/** The fields that `allColumns` adds to those that are written. */
export function MirroredColumns(): ReactNode {
  const { entry, position } = useEditor();
  const { edit } = useActions();
  const columns = useTable(tableOf(entry)).data?.columns;
  const mirrored = withAllColumns(entry, columns).slice(entry.fields?.length ?? 0);
  const secrets = secretsLeftOut(entry, columns);
  return (
    <div
      role="group"
      aria-label="Mirrored columns"
      className="m-3 space-y-2 rounded-lg border border-dashed p-3 text-xs"
    >
      <p className="text-muted">
        Mirrors {columns ? countOf(mirrored.length, 'column') : 'the columns'} of {entry.table ?? 'the query'}, and any
        added later.
        {mirrored.length > 0 && ' Click one to rename it, or to set its type and flags.'}
      </p>
      <div className="flex flex-wrap gap-1 empty:hidden">
        {mirrored.map((field) => (
          <button
            key={field.name}
            type="button"
            className="h-6 max-w-full truncate rounded-md border bg-subtle px-2 hover:border-accent"
            onClick={() => edit((current) => addFields(current, entryPath(position), [field]), { inspect: true })}
          >
            <span className="font-mono">{field.name}</span> <span className="text-muted">{typeLabel(field)}</span>
          </button>
        ))}
      </div>
      {secrets.length > 0 && (
        <p className="flex gap-1.5 text-muted">
          <Lock className="mt-0.5 size-3 shrink-0" />
          <span className="min-w-0 wrap-anywhere">
            Leaves out <span className="font-mono text-fg">{secrets.join(', ')}</span>, which{' '}
            {secrets.length === 1 ? 'looks' : 'look'} secret. To index one, tick it under Columns.
          </span>
        </p>
      )}
    </div>
  );
}
