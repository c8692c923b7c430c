import { useQueryClient } from '@tanstack/react-query';
import { callApi } from '@/components/api/call-api';
import { apiKey } from '@/components/api/hooks';
import { noteKnownColumns } from '@/lib/model/api/catalog';
import { getPipeline, type PipelineView } from '@/lib/model/api/pipelines';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { useActions, useEditor } from '../state/editor-context';
import { knownColumnsKey } from '../state/use-known-columns';

/** Makes a version that was just saved or restored the one that the draft starts from. */
export function useAdoptSaved(): (saved: PipelineView, over: number, sent?: Pipeline) => void {
  const { pipelineId } = useEditor();
  const { dispatch } = useActions();
  const client = useQueryClient();
  const values = { params: { id: pipelineId } };
  return (saved, over, sent) => {
    client.setQueryData(apiKey(getPipeline, values), saved);
    dispatch({ type: 'saved', saved, over, sent });
    // With the source down the older note stands, and still tells which columns are new.
    void client.prefetchQuery({
      queryKey: knownColumnsKey(pipelineId),
      queryFn: () => callApi(noteKnownColumns, values),
      staleTime: 0,
    });
  };
}
