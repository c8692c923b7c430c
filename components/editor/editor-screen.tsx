'use client';
import { useEffect, useMemo, useReducer, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiQuery } from '@/components/api/hooks';
import { useActor, useCan } from '@/components/shell/use-actor';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { listConnections, type ConnectionView } from '@/lib/model/api/connections';
import { getPipeline, type PipelineView } from '@/lib/model/api/pipelines';
import { namesAt } from '@/lib/model/edits/outline';
import { entryName, type IndexEntry } from '@/lib/model/pipeline';
import { EditorHeader } from './editor-header';
import { draftKey, keepDraft, resumeSession } from './state/draft';
import { ActionsContext, actionsFor, EditorContext, type Editor } from './state/editor-context';
import { needsSaving, reduceSession, startSession } from './state/session';
import { linkedPath, useUrlState } from './state/url-state';
import { useProblems } from './state/use-problems';
import { Workspace } from './workspace';

export function EditorScreen({ id }: { id: string }): ReactNode {
  const pipeline = useApiQuery(getPipeline, { params: { id } });
  const connections = useApiQuery(listConnections, {});
  if (pipeline.data && connections.data)
    return <OpenEditor key={id} newest={pipeline.data} stored={connections.data.items} />;
  return (
    <Page title="Editor" breadcrumbs={[{ label: 'Pipelines', href: '/pipelines' }]}>
      <QueryState<unknown> query={pipeline.data ? connections : pipeline}>{() => null}</QueryState>
    </Page>
  );
}

function OpenEditor({ newest, stored }: { newest: PipelineView; stored: ConnectionView[] }): ReactNode {
  const readOnly = !useCan('editor');
  const key = draftKey(useActor().name, newest.id);
  const [url, setUrl] = useUrlState();
  const [session, dispatch] = useReducer(reduceSession, undefined, () => {
    const resumed = readOnly ? startSession(newest) : resumeSession(key, newest);
    const path = linkedPath(resumed.history.present.pipeline, url.index, url.field);
    return reduceSession(resumed, { type: 'select', path, inspect: url.field !== null });
  });
  // With nothing to lose, a version that someone else has saved simply takes over.
  if (newest.version > session.saved.version && !needsSaving(session)) dispatch({ type: 'follow', saved: newest });

  const { saved, inspecting, pinnedLevel, brokenYaml } = session;
  const { pipeline, path: selected } = session.history.present;
  const position = Number(selected[1]);
  const entry = pipeline.indexes[position] as IndexEntry;
  const connections = useMemo(
    () => stored.map(({ id, name, settings }) => ({ id, name, type: settings.type })),
    [stored],
  );
  const findings = useProblems(pipeline, connections, readOnly);
  const { problems } = findings;
  const actions = useMemo(() => actionsFor(dispatch, readOnly), [readOnly]);
  const editor = useMemo(
    (): Editor => ({
      pipelineId: newest.id,
      pipeline,
      saved,
      selected,
      position,
      entry,
      inspecting,
      pinnedLevel,
      brokenYaml,
      problems,
      connections,
      readOnly,
    }),
    [
      newest.id,
      pipeline,
      saved,
      selected,
      position,
      entry,
      inspecting,
      pinnedLevel,
      brokenYaml,
      problems,
      connections,
      readOnly,
    ],
  );

  useEffect(() => {
    if (readOnly || keepDraft(key, session)) return;
    toast.warning('This browser cannot keep a draft, so save before you leave.', { id: 'draft' });
  }, [key, session, readOnly]);

  const index = position > 0 ? entryName(entry) : null;
  const field = (inspecting && namesAt(pipeline, selected).join('.')) || null;
  useEffect(() => void setUrl({ index, field }), [setUrl, index, field]);

  return (
    <EditorContext value={editor}>
      <ActionsContext value={actions}>
        <EditorHeader session={session} findings={findings} newest={newest.version} />
        <Workspace />
      </ActionsContext>
    </EditorContext>
  );
}
