import { useMemo, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { ToneIcon } from '@/components/ui/notice';
import { RelativeTime } from '@/components/ui/relative-time';
import { TONE_SURFACE, type Tone } from '@/components/ui/tone';
import type { PipelineView } from '@/lib/model/api/pipelines';
import { describeChange, pipelineChanges } from '@/lib/model/definition/changes';
import { countOf } from '@/lib/model/format';
import { leaveDraft, type StoredDraft } from './state/draft';
import { useActions } from './state/editor-context';
import { canFollow, hasWaitingText, needsSaving, type Draft } from './state/session';
import { useLeftDrafts, type DraftPlace } from './state/use-kept-draft';
import { MergeDialog } from './versions/conflict';

const MAX_OFFERED = 3;

interface DraftNoticesProps {
  place: DraftPlace;
  draft: Draft;
  newest: PipelineView;
  deleted: boolean;
}

/** What has happened to this pipeline outside this tab. */
export function DraftNotices({ place, draft, newest, deleted }: DraftNoticesProps): ReactNode {
  const { dispatch } = useActions();
  const [merging, setMerging] = useState(false);
  const left = useLeftDrafts(place, newest);
  const [handled, setHandled] = useState<string[]>([]);
  const offers = (left.data ?? []).filter(({ key }) => !handled.includes(key));
  const behind = newest.version > draft.saved.version && !canFollow(draft, newest);

  function remove({ key }: StoredDraft): void {
    localStorage.removeItem(key);
    setHandled([...handled, key]);
    void left.refetch();
  }

  function open(offer: StoredDraft): void {
    // The two change places, so that neither depends on Undo.
    if (needsSaving(draft) && !leaveDraft(place.key, draft))
      return void toast.error('This browser cannot keep both drafts. Save or discard this one first.');
    dispatch({ type: 'replace', draft: offer.draft });
    remove(offer);
  }

  function discard(offer: StoredDraft): void {
    remove(offer);
    const onClick = (): void => void (leaveDraft(place.key, offer.draft) && left.refetch());
    toast('Discarded the draft', { duration: 10_000, action: { label: 'Keep it', onClick } });
  }

  return (
    <>
      {deleted && (
        <Strip tone="danger" text="This pipeline has been deleted. To keep the mapping, copy it from the YAML view." />
      )}
      {behind && (
        <Strip
          tone="warning"
          text={`${newest.author} saved version ${newest.version} while you edited version ${draft.saved.version}.`}
        >
          <Button size="sm" onClick={() => setMerging(true)}>
            Compare and merge
          </Button>
        </Strip>
      )}
      {merging && behind && <MergeDialog theirs={newest} onClose={() => setMerging(false)} />}
      {offers.slice(0, MAX_OFFERED).map((offer) => (
        <Strip key={offer.key} tone="accent" text={<Offer {...offer} />}>
          <Button size="sm" onClick={() => open(offer)}>
            Open the draft
          </Button>
          <Button size="sm" variant="ghost" onClick={() => discard(offer)}>
            Discard the draft
          </Button>
        </Strip>
      ))}
    </>
  );
}

function Strip({ tone, text, children }: { tone: Tone; text: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div
      role="status"
      className={cn(
        'flex min-h-10 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5 md:px-6',
        TONE_SURFACE[tone],
      )}
    >
      <p className="flex min-w-0 flex-1 basis-72 gap-2">
        <ToneIcon tone={tone} />
        <span className="line-clamp-3 min-w-0 wrap-anywhere">{text}</span>
      </p>
      {children}
    </div>
  );
}

function Offer({ draft, time }: StoredDraft): ReactNode {
  const [first, ...more] = useMemo(
    () => [
      ...pipelineChanges(draft.saved.definition, draft.pipeline).map(describeChange),
      ...(hasWaitingText(draft) ? ['text with an error'] : []),
    ],
    [draft],
  );
  return (
    <>
      A draft of version {draft.saved.version} was left unsaved {time && <RelativeTime time={time} />}{' '}
      <span className="text-muted">
        ({first ?? 'comments'}
        {more.length > 0 && `, and ${countOf(more.length, 'more change')}`})
      </span>
    </>
  );
}
