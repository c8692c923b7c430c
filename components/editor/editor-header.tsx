import { useQueryClient } from '@tanstack/react-query';
import { History, Redo2, Undo2 } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { apiKey } from '@/components/api/hooks';
import { RunMenu } from '@/components/runs/run-menu';
import { Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-frame';
import { getPipeline, type PipelineView } from '@/lib/model/api/pipelines';
import { entryPath, ownerOf } from '@/lib/model/edits/outline';
import type { Problem } from '@/lib/model/errors';
import { IndexSwitcher } from './index-switcher';
import { ProblemsMenu } from './problems-menu';
import { isAboutSearch } from './search/search-view';
import { useActions, useEditor } from './state/editor-context';
import { cleanDraft, needsSaving, type Session } from './state/session';
import { useUrlState } from './state/url-state';
import { ruleProblems, WAITING_YAML, waitingProblems } from './state/use-problems';
import { HistoryDialog } from './versions/history-dialog';
import { SaveDialog } from './versions/save-dialog';

interface EditorHeaderProps {
  history: Session['history'];
  /** The newest version on the server, which may be someone else's. */
  newest: PipelineView;
}

export function EditorHeader({ history, newest }: EditorHeaderProps): ReactNode {
  const { pipelineId, pipeline, saved, position, connections, readOnly } = useEditor();
  const { dispatch, select } = useActions();
  const client = useQueryClient();
  const [url, setUrl] = useUrlState();
  const [saving, setSaving] = useState<{ thenRun: boolean; done(version: number | false): void }>();
  const [note, setNote] = useState('');
  const unsaved = needsSaving(history.present);

  function show({ path, code }: Pick<Problem, 'path'> & { code?: string }): void {
    const inEntry = path[0] === 'indexes' && path.length > 1;
    if (inEntry) select(ownerOf(path), true);
    const view = !inEntry ? 'settings' : isAboutSearch(path) ? 'search' : 'fields';
    void setUrl({ view: code === WAITING_YAML ? 'yaml' : view, pane: null });
  }

  /** Answers the version that is on the screen afterwards, or false when the screen shows none. */
  async function save(thenRun: boolean): Promise<number | false> {
    if (!unsaved || readOnly) return saved.version;
    const blocker = [...waitingProblems(history.present), ...ruleProblems(pipeline, connections)].find(
      ({ severity }) => severity === 'error',
    );
    if (blocker) {
      toast.error('This cannot be saved yet.', { id: 'blocked', description: blocker.message });
      show(blocker);
      return false;
    }
    return new Promise((done) => setSaving({ thenRun, done }));
  }

  /** The server refuses to run a version that is no longer the newest, and by then the screen should say why. */
  function beforeRun(): Promise<number | false> {
    void client.invalidateQueries({ queryKey: apiKey(getPipeline) });
    return save(true);
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    const key = (event.metaKey || event.ctrlKey) && event.key.toLowerCase();
    // A text box keeps its own undo, and a dialog is about the mapping as it stood when it opened.
    const undoes = (key === 'z' || key === 'y') && !target.closest('input, textarea, [contenteditable], [role=dialog]');
    if (key === 's' || undoes) event.preventDefault();
    if (key === 's' && !saving) void save(false);
    if (undoes) dispatch({ type: key === 'y' || event.shiftKey ? 'redo' : 'undo' });
  });
  useEffect(() => {
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);

  const meta = (
    <>
      <IndexSwitcher onSettings={() => show({ path: entryPath(position) })} />
      <span className="tabular-nums">v{saved.version}</span>
      {readOnly && <Badge>Read only</Badge>}
      {unsaved && <Badge tone="accent">Unsaved</Badge>}
      {unsaved && (
        <button
          type="button"
          className="h-6 hover:text-fg"
          onClick={() => dispatch({ type: 'replace', draft: cleanDraft(saved) })}
        >
          Discard
        </button>
      )}
    </>
  );
  const actions = (
    <>
      <ProblemsMenu onShow={show} />
      <span className="flex">
        {!readOnly && (
          <>
            <IconButton label="Undo" disabled={history.past.length === 0} onClick={() => dispatch({ type: 'undo' })}>
              <Undo2 />
            </IconButton>
            <IconButton label="Redo" disabled={history.future.length === 0} onClick={() => dispatch({ type: 'redo' })}>
              <Redo2 />
            </IconButton>
          </>
        )}
        <IconButton label="History" onClick={() => void setUrl({ history: true })}>
          <History />
        </IconButton>
      </span>
      {!readOnly && (
        <>
          <Button disabled={!unsaved} onClick={() => void save(false)}>
            Save
          </Button>
          <RunMenu pipelineId={pipelineId} beforeRun={beforeRun} />
        </>
      )}
    </>
  );
  const breadcrumbs = [
    { label: 'Pipelines', href: '/pipelines' },
    { label: saved.definition.name, href: `/pipelines/${pipelineId}` },
  ];
  return (
    <>
      <PageHeader title="Editor" breadcrumbs={breadcrumbs} meta={meta} actions={actions} />
      {url.history && <HistoryDialog unsaved={unsaved} onClose={() => void setUrl({ history: null })} />}
      {saving && (
        <SaveDialog
          thenRun={saving.thenRun}
          newest={newest}
          note={note}
          onNote={setNote}
          onClose={(version) => {
            saving.done(version);
            setSaving(undefined);
          }}
        />
      )}
    </>
  );
}
