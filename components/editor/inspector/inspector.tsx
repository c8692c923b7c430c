import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { samePath } from '@/lib/model/edits/at-path';
import { fieldAt, ownerOf } from '@/lib/model/edits/outline';
import { kindOf } from '@/lib/model/field';
import { entryName } from '@/lib/model/pipeline';
import { ProblemList } from '../problem-list';
import { useActions, useEditor } from '../state/editor-context';
import { KINDS } from '../wording';
import { FieldInspector } from './field-inspector';
import { IndexInspector } from './index-inspector';

/** Everything about the selected field, or about the index when that is selected. */
export function Inspector(): ReactNode {
  const { pipeline, entry, selected, problems, readOnly } = useEditor();
  const { select } = useActions();
  const field = fieldAt(pipeline, selected);
  return (
    <section aria-label="Inspector" className="flex h-[56%] min-h-0 shrink-0 flex-col border-t bg-surface lg:h-[44%]">
      <div className="flex h-9 shrink-0 items-center gap-2 border-b bg-canvas pr-1.5 pl-4">
        <h2 className="truncate font-mono text-xs font-semibold">{field?.name ?? entryName(entry)}</h2>
        <span className="flex-1 truncate text-xs text-muted">{field ? KINDS[kindOf(field)] : 'Index settings'}</span>
        <IconButton label="Close the inspector" size="sm" onClick={() => select(selected, false)}>
          <X />
        </IconButton>
      </div>
      <div
        key={selected.join()}
        tabIndex={readOnly ? 0 : undefined}
        className="relative min-h-0 flex-1 overflow-y-auto"
      >
        <fieldset disabled={readOnly} className="min-w-0">
          {field ? <FieldInspector field={field} path={selected} /> : <IndexInspector entry={entry} path={selected} />}
        </fieldset>
      </div>
      {/* Below the controls, so that a problem which comes while one is typing moves nothing. */}
      <div className="max-h-[45%] shrink-0 overflow-y-auto border-t pb-3 empty:hidden">
        <ProblemList problems={problems.filter(({ path }) => samePath(ownerOf(path), selected))} />
      </div>
    </section>
  );
}
