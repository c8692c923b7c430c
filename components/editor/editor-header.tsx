import { History, Redo2, Undo2 } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { RunMenu } from '@/components/runs/run-menu';
import { Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-frame';
import { entryPath, ownerOf } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { IndexSwitcher } from './index-switcher';
import { ProblemsMenu } from './problems-menu';
import { useActions, useEditor } from './state/editor-context';
import { needsSaving, type Session } from './state/session';
import { useUrlState } from './state/url-state';
import type { Findings } from './state/use-problems';
import { HistoryDialog } from './versions/history-dialog';
import { SaveDialog } from './versions/save-dialog';

interface EditorHeaderProps {
  session: Session;
  findings: Findings;
  /** The newest version on the server, which may be someone else's. */
  newest: number;
}

export function EditorHeader({ session, findings, newest }: EditorHeaderProps): ReactNode {
  const { pipelineId, saved, position, brokenYaml, readOnly } = useEditor();
  const { dispatch, edit, select } = useActions();
  const [url, setUrl] = useUrlState();
  const [saving, setSaving] = useState<{ thenRun: boolean; done(saved: boolean): void }>();
  const unsaved = needsSaving(session);

  function show(path: Path): void {
    const inEntry = path[0] === 'indexes' && path.length > 1;
    if (inEntry) select(ownerOf(path), true);
    void setUrl({ view: inEntry ? 'fields' : 'settings', pane: null });
  }

  /** Answers whether the newest version is now what the editor shows. */
  async function save(thenRun: boolean): Promise<boolean> {
    if (!unsaved || readOnly) return true;
    if (brokenYaml !== undefined) {
      toast.error('The YAML cannot be read yet. Mend it, or undo.');
      void setUrl({ view: 'yaml', pane: null });
      return false;
    }
    if (findings.blocker) {
      toast.error('This cannot be saved yet.', { description: findings.blocker.message });
      show(findings.blocker.path);
      return false;
    }
    return new Promise((done) => setSaving({ thenRun, done }));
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
      <IndexSwitcher onSettings={() => show(entryPath(position))} />
      <span className="tabular-nums">v{saved.version}</span>
      {readOnly && <Badge>Read only</Badge>}
      {unsaved && <Badge tone="accent">Unsaved</Badge>}
      {unsaved && (
        <button type="button" className="h-6 hover:text-fg" onClick={() => edit(() => saved.definition)}>
          Discard
        </button>
      )}
      {newest > saved.version && <Badge tone="warning">v{newest} was saved meanwhile</Badge>}
    </>
  );
  const actions = (
    <>
      <ProblemsMenu source={findings.source} onShow={show} />
      <span className="flex">
        {!readOnly && (
          <>
            <IconButton
              label="Undo"
              disabled={session.history.past.length === 0 && brokenYaml === undefined}
              onClick={() => dispatch({ type: 'undo' })}
            >
              <Undo2 />
            </IconButton>
            <IconButton
              label="Redo"
              disabled={session.history.future.length === 0}
              onClick={() => dispatch({ type: 'redo' })}
            >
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
          <RunMenu pipelineId={pipelineId} beforeRun={() => save(true)} />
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
          onClose={(wasSaved) => {
            saving.done(wasSaved);
            setSaving(undefined);
          }}
        />
      )}
    </>
  );
}
