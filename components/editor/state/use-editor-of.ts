import { useMemo } from 'react';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { Problem } from '@/lib/model/errors';
import type { Editor } from './editor-context';
import type { Session } from './session';
import { waitingProblems } from './use-problems';

export function useEditorOf(
  { history: { present }, inspecting, pinnedLevel }: Session,
  found: Problem[],
  surroundings: Pick<Editor, 'pipelineId' | 'connections' | 'readOnly'>,
): Editor {
  return useMemo(() => {
    const { path: selected, ...draft } = present;
    const waiting = waitingProblems(draft);
    const position = Number(selected[1]);
    const entry = draft.pipeline.indexes[position] as IndexEntry;
    const problems = waiting.length > 0 ? [...waiting, ...found] : found;
    return { ...surroundings, ...draft, selected, position, entry, inspecting, pinnedLevel, problems };
  }, [present, inspecting, pinnedLevel, found, surroundings]);
}
