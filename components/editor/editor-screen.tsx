'use client';
import { useEffect, useMemo, useReducer, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiQuery } from '@/components/api/hooks';
import { useActor, useCan } from '@/components/shell/use-actor';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { listConnections, type ConnectionView } from '@/lib/model/api/connections';
import type { PipelineView } from '@/lib/model/api/pipelines';
import { entryName } from '@/lib/model/definition/pipeline';
import { namesAt } from '@/lib/model/edits/outline';
import { DraftNotices } from './draft-notices';
import { EditorHeader } from './editor-header';
import { draftKey, newEditorId, ownDraft } from './state/draft';
import { ActionsContext, actionsFor, EditorContext, SettledContext, SourceCheckContext } from './state/editor-context';
import { canFollow, cleanDraft, reduceSession, startSession, type Session } from './state/session';
import { linkedPath, useLinkedField } from './state/url-state';
import { useEditorOf } from './state/use-editor-of';
import { useKeptDraft } from './state/use-kept-draft';
import { useNewest } from './state/use-newest';
import { useProblems } from './state/use-problems';
import { Workspace } from './workspace';

/** Longer than the gap between two keystrokes of one word. */
const PAUSE_MS = 350;

export function EditorScreen({ id }: { id: string }): ReactNode {
  const { query: pipeline, deleted } = useNewest(id);
  const connections = useApiQuery(listConnections, {});
  if (pipeline.data && connections.data)
    return <OpenEditor key={id} newest={pipeline.data} deleted={deleted} stored={connections.data.items} />;
  return (
    <Page title="Editor" breadcrumbs={[{ label: 'Pipelines', href: '/pipelines' }]}>
      <QueryState<unknown> query={pipeline.data ? connections : pipeline}>{() => null}</QueryState>
    </Page>
  );
}

interface OpenEditorProps {
  newest: PipelineView;
  deleted: boolean;
  stored: ConnectionView[];
}

function OpenEditor({ newest, deleted, stored }: OpenEditorProps): ReactNode {
  const readOnly = !useCan('editor');
  const key = draftKey(useActor().name, newest.id);
  const [editorId] = useState(newEditorId);
  const [link, setLink] = useLinkedField();
  const [session, dispatch] = useReducer(reduceSession, undefined, () => {
    const draft = (readOnly ? undefined : ownDraft(key, newest)) ?? cleanDraft(newest);
    const path = linkedPath(draft.pipeline, link.index, link.field);
    return reduceSession(startSession(draft), { type: 'select', path, inspect: link.field !== null });
  });
  const draft = session.history.present;
  useKeptDraft({ key, editorId }, draft, !readOnly);

  const follows = canFollow(draft, newest);
  useEffect(() => {
    if (!follows) return;
    dispatch({ type: 'follow', saved: newest });
    toast(`Now showing version ${newest.version}, saved by ${newest.author}`, { id: 'version' });
  }, [follows, newest]);

  const connections = useMemo(
    () => stored.map(({ id, name, settings }) => ({ id, name, type: settings.type })),
    [stored],
  );
  const paused = useAtPauses(session);
  const findings = useProblems(newest.id, paused.history.present.pipeline, connections, readOnly);
  const surroundings = useMemo(
    () => ({ pipelineId: newest.id, connections, readOnly }),
    [newest.id, connections, readOnly],
  );
  const editor = useEditorOf(session, findings.problems, surroundings);
  const settled = useEditorOf(paused, findings.problems, surroundings);
  const actions = useMemo(() => actionsFor(dispatch, readOnly), [readOnly]);

  // Not left to a pause: a click on a link is one, and a change of the address then would cancel that link.
  const index = editor.position > 0 ? entryName(editor.entry) : null;
  const field = (editor.inspecting && namesAt(editor.pipeline, editor.selected).join('.')) || null;
  useEffect(() => void setLink({ index, field }), [setLink, index, field]);

  const source = settled.pipeline === draft.pipeline || findings.source === 'unchecked' ? findings.source : 'checking';
  return (
    <EditorContext value={editor}>
      <SourceCheckContext value={source}>
        <SettledContext value={settled}>
          <ActionsContext value={actions}>
            <EditorHeader history={session.history} newest={newest} />
            {!readOnly && <DraftNotices place={{ key, editorId }} draft={draft} newest={newest} deleted={deleted} />}
            <Workspace />
          </ActionsContext>
        </SettledContext>
      </SourceCheckContext>
    </EditorContext>
  );
}

/** The session, except that during typing it stands still until there is a pause. */
function useAtPauses(session: Session): Session {
  const typing = session.history.subject !== undefined;
  const [paused, setPaused] = useState(session);
  if (!typing && paused !== session) setPaused(session);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(session), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [session]);
  return typing ? paused : session;
}
