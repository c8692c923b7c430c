import { difference } from 'es-toolkit';
import type { ReactNode } from 'react';
import { heldColumn } from '@/lib/model/edits/columns';
import { countOf } from '@/lib/model/format';
import { tableOf } from '@/lib/model/relation';
import { useEditor } from '../state/editor-context';
import { useTable } from '../state/use-catalog';
import { FieldTree } from './field-tree';
import { Suggestions } from './suggestions';

export function FieldsView(): ReactNode {
  const { entry, position } = useEditor();
  return (
    <>
      <Suggestions />
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <FieldTree key={position} />
        {entry.allColumns && <MirroredColumns />}
      </div>
    </>
  );
}

function MirroredColumns(): ReactNode {
  const { entry } = useEditor();
  const columns = useTable(tableOf(entry)).data?.columns.map(({ name }) => name);
  const taken = [...(entry.exclude ?? []), ...(entry.fields ?? []).flatMap((field) => heldColumn(field) ?? [])];
  const mirrored = columns && difference(columns, taken);
  return (
    <div className="mx-4 mb-4 space-y-1 rounded-lg border border-dashed p-3 text-xs text-muted">
      <p>
        {mirrored ? countOf(mirrored.length, 'column') : 'The columns'} mirrored from the catalog, and any added later.
        To rename or flag one, add it as a field.
      </p>
      <p className="font-mono wrap-anywhere text-fg">{mirrored?.join(', ')}</p>
    </div>
  );
}
