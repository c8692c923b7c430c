import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation, useApiPages, useApiQuery } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorNotice } from '@/components/ui/error-notice';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { Select } from '@/components/ui/select';
import { ShowMore } from '@/components/ui/show-more';
import { getVersion, listVersions, restoreVersion } from '@/lib/model/api/pipelines';
import { useActions, useEditor } from '../state/editor-context';
import { cleanDraft, writtenOf } from '../state/session';
import { DefinitionDiff } from './definition-diff';
import { useAdoptSaved } from './use-adopt-saved';

export function HistoryDialog({ unsaved, onClose }: { unsaved: boolean; onClose(): void }): ReactNode {
  const { pipelineId: id, saved, readOnly } = useEditor();
  const { dispatch } = useActions();
  const adopt = useAdoptSaved();
  const versions = useApiPages(listVersions, { params: { id } });
  const newest = versions.data?.[0]?.version ?? saved.version;
  const [chosen = newest, setChosen] = useState<number>();
  const restore = useApiMutation(restoreVersion, {
    onSuccess(reply, { body }) {
      adopt(reply, body.baseVersion ?? newest);
      dispatch({ type: 'replace', draft: cleanDraft(reply) });
      toast.success(
        reply.changed
          ? `Restored version ${chosen} as version ${reply.version}`
          : `Version ${reply.version} is already the same as version ${chosen}`,
        { id: 'version' },
      );
      onClose();
    },
  });
  const footer = !readOnly && (
    <>
      <p className="mr-auto text-xs text-muted">
        Restoring saves a new version.
        {unsaved && ' It replaces your unsaved edits; Undo brings them back until you leave the editor.'}
      </p>
      <Button
        variant="primary"
        disabled={chosen === newest}
        loading={restore.isPending}
        onClick={() => restore.mutate({ params: { id, version: chosen }, body: { baseVersion: newest } })}
      >
        Restore version {chosen}
      </Button>
    </>
  );
  return (
    <Dialog title="History" size="xl" onClose={onClose} footer={footer}>
      {restore.error && <ErrorNotice error={restore.error} />}
      <QueryState query={versions}>
        {(items) => (
          <div className="grid gap-4 md:min-h-96 md:grid-cols-[15rem_minmax(0,1fr)]">
            <ul aria-label="Versions" className="max-h-40 space-y-0.5 overflow-y-auto md:max-h-[28rem]">
              {items.map(({ version, author, note, createdAt }) => (
                <li key={version}>
                  <button
                    type="button"
                    aria-pressed={version === chosen}
                    className="w-full rounded-md px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-subtle aria-pressed:bg-accent-soft"
                    onClick={() => setChosen(version)}
                  >
                    <span className="flex items-center gap-2 font-medium">
                      Version {version} {version === newest && <Badge>newest</Badge>}
                      <RelativeTime time={createdAt} className="ml-auto text-xs font-normal text-muted" />
                    </span>
                    {note && <span className="block text-xs wrap-anywhere">{note}</span>}
                    <span className="block truncate text-xs text-muted">{author}</span>
                  </button>
                </li>
              ))}
              <li className="empty:hidden">
                <ShowMore query={versions} label="Show older" />
              </li>
            </ul>
            <Comparison key={chosen} version={chosen} others={items.map(({ version }) => version)} />
          </div>
        )}
      </QueryState>
    </Dialog>
  );
}

function Comparison({ version, others }: { version: number; others: number[] }): ReactNode {
  const { pipelineId: id } = useEditor();
  const [other, setOther] = useState(version > 1 ? version - 1 : Math.max(...others));
  const [older, newer] = [Math.min(version, other), Math.max(version, other)];
  const before = useApiQuery(getVersion, { params: { id, version: older } });
  const after = useApiQuery(getVersion, { params: { id, version: newer } });
  if (others.length === 1) return <p className="text-muted">This is the only version so far. Each save adds one.</p>;
  return (
    <div className="min-w-0 space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="mr-auto font-medium">
          From version {older} to version {newer}
        </h3>
        <Select
          aria-label="Compare with"
          className="w-52"
          value={String(other)}
          options={[...new Set([...others, other])]
            .filter((each) => each !== version)
            .map((each) => ({ value: String(each), label: `Compare with version ${each}` }))}
          onChange={(next) => setOther(Number(next))}
        />
      </div>
      <QueryState query={before}>
        {(old) => (
          <QueryState query={after}>
            {(next) => <DefinitionDiff before={writtenOf(old)} after={writtenOf(next)} />}
          </QueryState>
        )}
      </QueryState>
    </div>
  );
}
