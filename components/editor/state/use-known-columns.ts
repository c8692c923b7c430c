import { useQuery, type QueryKey } from '@tanstack/react-query';
import { callApi } from '@/components/api/call-api';
import { getKnownColumns, noteKnownColumns, type KnownColumns } from '@/lib/model/api/catalog';
import { useEditor } from './editor-context';

export function knownColumnsKey(pipelineId: string): QueryKey {
  return ['known columns', pipelineId];
}

/** A pipeline that came from a file has no note of its columns yet, so the first look at it takes one. */
export function useKnownColumns(): KnownColumns[] | undefined {
  const { pipelineId, readOnly } = useEditor();
  const values = { params: { id: pipelineId } };
  const known = useQuery({
    queryKey: knownColumnsKey(pipelineId),
    enabled: !readOnly,
    staleTime: Infinity,
    async queryFn() {
      const noted = await callApi(getKnownColumns, values);
      return noted.items.length > 0 ? noted : callApi(noteKnownColumns, values);
    },
  });
  return known.data?.items;
}
