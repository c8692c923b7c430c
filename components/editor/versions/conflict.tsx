import { xor } from 'es-toolkit';
import { useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import type { PipelineView } from '@/lib/model/api/pipelines';
import { mergePipelines, type Clash } from '@/lib/model/edits/merge';
import { countOf } from '@/lib/model/format';
import { useActions, useEditor } from '../state/editor-context';
import { cleanDraft, writtenOf } from '../state/session';
import { ChangeList, DefinitionDiff } from './definition-diff';

const ABOUT: Record<string, string> = {
  order: 'the order',
  place: 'where it stands',
  removal: 'one removed it, and the other changed it',
  settings: 'its kind and settings',
  comment: 'a comment',
};

interface ConflictProps {
  theirs: PipelineView;
  onMerged(): void;
  onDropped(): void;
}

/** Someone saved first. Their changes are shown, and nothing is saved until the user has chosen. */
export function Conflict({ theirs, onMerged, onDropped }: ConflictProps): ReactNode {
  const { pipeline, comments, saved } = useEditor();
  const { dispatch } = useActions();
  const [yielded, setYielded] = useState<string[]>([]);
  const { clashes, ...merged } = useMemo(
    () => mergePipelines(writtenOf(saved), { pipeline, comments }, writtenOf(theirs), yielded),
    [saved, pipeline, comments, theirs, yielded],
  );

  function merge(): void {
    dispatch({ type: 'merge', saved: theirs, merged });
    onMerged();
  }

  function drop(): void {
    dispatch({ type: 'replace', draft: cleanDraft(theirs) });
    onDropped();
  }

  const actions = (
    <>
      <Button size="sm" variant="primary" onClick={merge}>
        Put my changes on top
      </Button>
      <Button size="sm" onClick={drop}>
        Drop my changes
      </Button>
    </>
  );
  return (
    <Notice
      tone="warning"
      title={`${theirs.author} saved version ${theirs.version} while you edited version ${saved.version}.`}
      actions={actions}
    >
      <ChangeList before={writtenOf(saved)} after={writtenOf(theirs)} />
      <p className="pt-1 text-xs font-medium">
        {clashes.length > 0
          ? `${countOf(clashes.length, 'change clashes', 'changes clash')} with yours. All the others are kept.`
          : 'Nothing clashes: their changes and yours are all kept.'}
      </p>
      {clashes.map((clash) => (
        <ClashChoice
          key={clash.id}
          clash={clash}
          yields={yielded.includes(clash.id)}
          onToggle={() => setYielded(xor(yielded, [clash.id]))}
        />
      ))}
    </Notice>
  );
}

function ClashChoice({ clash, yields, onToggle }: { clash: Clash; yields: boolean; onToggle(): void }): ReactNode {
  const title = `${clash.subject} (${ABOUT[clash.about] ?? clash.about})`;
  return (
    <div role="radiogroup" aria-label={title} className="space-y-1 rounded-md border bg-surface p-2 text-xs">
      <p className="font-medium">{title}</p>
      <div className="grid gap-x-4 gap-y-1 sm:grid-cols-2">
        {(['mine', 'theirs'] as const).map((side) => (
          <label key={side} className="flex min-h-6 items-start gap-2 py-1">
            <input
              type="radio"
              name={clash.id}
              className="mt-0.5 shrink-0 accent-accent"
              checked={yields === (side === 'theirs')}
              onChange={onToggle}
            />
            <span className="line-clamp-4 min-w-0">
              <span className="text-muted">{side === 'mine' ? 'Yours:' : 'Theirs:'}</span> {clash[side]}
            </span>
          </label>
        ))}
      </div>
    </div>
  );
}

export function MergeDialog({ theirs, onClose }: { theirs: PipelineView; onClose(): void }): ReactNode {
  const { pipeline, comments, saved } = useEditor();
  return (
    <Dialog
      title={`Merge with version ${theirs.version}`}
      description="This saves nothing."
      size="lg"
      onClose={onClose}
    >
      <Conflict key={theirs.version} theirs={theirs} onMerged={onClose} onDropped={onClose} />
      <h3 className="font-medium">Your changes</h3>
      <DefinitionDiff before={writtenOf(saved)} after={{ pipeline, comments }} />
    </Dialog>
  );
}
