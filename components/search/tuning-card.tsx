'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useMemo, useReducer, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { callApi } from '@/components/api/call-api';
import { useApiMutation } from '@/components/api/hooks';
import { SearchSettings } from '@/components/editor/search/search-settings';
import { ActionsContext, actionsFor, EditorContext } from '@/components/editor/state/editor-context';
import {
  canFollow,
  cleanDraft,
  needsSaving,
  reduceSession,
  startSession,
  writtenOf,
} from '@/components/editor/state/session';
import { linkedPath } from '@/components/editor/state/url-state';
import { useEditorOf } from '@/components/editor/state/use-editor-of';
import { ChangeList } from '@/components/editor/versions/definition-diff';
import { ChangesSummary } from '@/components/releases/changes-report';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { toastError } from '@/components/ui/toast-error';
import { savePipeline, type PipelineView } from '@/lib/model/api/pipelines';
import { applyVersion, startRun } from '@/lib/model/api/runs';
import type { Problem } from '@/lib/model/errors';

const NO_PROBLEMS: Problem[] = [];

interface TuningCardProps {
  newest: PipelineView;
  entry: string;
  liveRunId: number | undefined;
}

/** The editor's own search settings, on a draft of their own. */
export function TuningCard({ newest, entry, liveRunId }: TuningCardProps): ReactNode {
  const { id } = newest;
  const [session, dispatch] = useReducer(reduceSession, undefined, () =>
    reduceSession(startSession(cleanDraft(newest)), {
      type: 'select',
      path: linkedPath(newest.definition, entry, null),
    }),
  );
  const surroundings = useMemo(() => ({ pipelineId: id, connections: [], readOnly: false }), [id]);
  const editor = useEditorOf(session, NO_PROBLEMS, surroundings);
  const actions = useMemo(() => actionsFor(dispatch, false), []);
  const { pipeline: definition, saved, boxes } = editor;
  const draft = session.history.present;
  const follows = canFollow(draft, newest);
  useEffect(() => {
    if (follows) dispatch({ type: 'follow', saved: newest });
  }, [follows, newest]);

  const [confirming, setConfirming] = useState(false);
  const save = useApiMutation(savePipeline);
  const client = useQueryClient();
  async function saveAndApply(): Promise<void> {
    const { version } = await save.mutateAsync({
      params: { id },
      body: { definition, baseVersion: saved.version, note: 'Tuned search.' },
    });
    await (
      liveRunId
        ? callApi(applyVersion, { params: { id: liveRunId }, body: { version } })
        : callApi(startRun, { params: { id }, body: { mode: 'release', version } })
    ).then(() => toast.success(`Version ${version} is being released`), toastError);
    void client.invalidateQueries({ queryKey: ['GET'] });
  }
  const buttons = needsSaving(draft) && (
    <>
      <Button size="sm" variant="ghost" onClick={() => dispatch({ type: 'replace', draft: cleanDraft(newest) })}>
        Discard
      </Button>
      <Button size="sm" variant="primary" disabled={boxes.length > 0} onClick={() => setConfirming(true)}>
        Save and release
      </Button>
    </>
  );

  return (
    <Card title="Tune" actions={buttons} flush>
      <EditorContext value={editor}>
        <ActionsContext value={actions}>
          <SearchSettings />
        </ActionsContext>
      </EditorContext>
      {confirming && (
        <ConfirmDialog
          title="Release these settings?"
          confirmLabel="Save and release"
          size="md"
          onClose={() => setConfirming(false)}
          onConfirm={saveAndApply}
        >
          <ChangeList before={writtenOf(saved)} after={draft} />
          <ChangesSummary pipelineId={id} definition={definition} />
        </ConfirmDialog>
      )}
    </Card>
  );
}
