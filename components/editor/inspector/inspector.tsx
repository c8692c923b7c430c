import { Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { kindOf } from '@/lib/model/definition/field';
import { entryName } from '@/lib/model/definition/pipeline';
import { samePath } from '@/lib/model/edits/at-path';
import { removeField } from '@/lib/model/edits/fields';
import { fieldAt, ownerOf, parentOf } from '@/lib/model/edits/outline';
import { SettingsForm } from '../form/section';
import { ProblemList } from '../problem-list';
import { useActions, useEditor } from '../state/editor-context';
import { KINDS } from '../wording';
import { FieldInspector } from './field-inspector';
import { UNFOLLOWED_CODES } from './freshness';
import { FreshnessLine } from './freshness-line';
import { IndexInspector } from './index-inspector';

/** Everything about the selected field, or about the index when that is selected. */
export function Inspector({ beside }: { beside: boolean }): ReactNode {
  const { pipeline, entry, selected, problems, readOnly } = useEditor();
  const { edit, select } = useActions();
  const field = fieldAt(pipeline, selected);
  const showsFreshness = field !== undefined && !readOnly;
  const listed = problems.filter(
    ({ path, code }) => samePath(ownerOf(path), selected) && !(showsFreshness && UNFOLLOWED_CODES.includes(code)),
  );
  // It closes, so that a double click cannot remove the next field too.
  const remove = (): void =>
    edit((current) => ({ ...removeField(current, selected), path: parentOf(selected) }), { inspect: false });
  return (
    <section
      aria-label="Inspector"
      className={cn(
        'flex h-[56%] min-h-0 shrink-0 flex-col border-t bg-surface',
        beside ? 'lg:h-auto lg:w-98 lg:border-t-0 lg:border-l' : 'lg:h-[44%]',
      )}
    >
      <div className={cn('flex h-9 shrink-0 items-center gap-2 border-b bg-canvas pr-1.5 pl-4', beside && 'lg:h-10')}>
        <h2 className="truncate font-mono text-xs font-semibold">{field?.name ?? entryName(entry)}</h2>
        <span className="flex-1 truncate text-xs text-muted">{field ? KINDS[kindOf(field)] : 'Index settings'}</span>
        {field && !readOnly && (
          <Button variant="ghost" size="sm" aria-label={`Remove ${field.name}`} onClick={remove}>
            <Trash2 /> Remove
          </Button>
        )}
        <IconButton label="Close the inspector" size="sm" onClick={() => select(selected, false)}>
          <X />
        </IconButton>
      </div>
      <SettingsForm key={selected.join()}>
        {field ? <FieldInspector field={field} path={selected} /> : <IndexInspector entry={entry} path={selected} />}
      </SettingsForm>
      {/* Below the controls, so that a problem which comes while one is typing moves nothing. */}
      <div className="max-h-[45%] shrink-0 overflow-y-auto border-t pb-3 empty:hidden">
        <ProblemList problems={listed} />
      </div>
      {showsFreshness && <FreshnessLine path={selected} />}
    </section>
  );
}
