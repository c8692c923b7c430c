import { useQueryClient } from '@tanstack/react-query';
import { isEqual } from 'es-toolkit';
import { callApi } from '@/components/api/call-api';
import { apiKey } from '@/components/api/hooks';
import { noteKnownColumns } from '@/lib/model/api/catalog';
import { getPipeline, type PipelineView } from '@/lib/model/api/pipelines';
import { useActions, useEditor } from '../state/editor-context';
import { knownColumnsKey } from '../state/use-known-columns';

/** Makes a version that was just saved or restored the one being edited. */
export function useAdoptSaved(): (saved: PipelineView) => void {
  const { pipelineId } = useEditor();
  const { edit, dispatch } = useActions();
  const client = useQueryClient();
  const values = { params: { id: pipelineId } };
  return (saved) => {
    client.setQueryData(apiKey(getPipeline, values), saved);
    dispatch({ type: 'rebase', saved });
    edit((current) => (isEqual(current, saved.definition) ? current : saved.definition));
    // With the source down the older note stands, and still tells which columns are new.
    void client.prefetchQuery({
      queryKey: knownColumnsKey(pipelineId),
      queryFn: () => callApi(noteKnownColumns, values),
      staleTime: 0,
    });
  };
}
