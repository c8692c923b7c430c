import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { sortBy, uniqBy } from 'es-toolkit';
import { useMemo } from 'react';
import { callApi } from '@/components/api/call-api';
import { useDebounced } from '@/components/ui/use-debounced';
import { checkMapping } from '@/lib/model/api/mappings';
import { valueAt } from '@/lib/model/edits/at-path';
import { ownerOf } from '@/lib/model/edits/outline';
import type { Problem } from '@/lib/model/errors';
import type { Pipeline } from '@/lib/model/pipeline';
import { validatePipeline } from '@/lib/model/validate-pipeline';
import type { KnownConnection } from './editor-context';

export interface Findings {
  problems: Problem[];
  /** A broken rule of the model, which a save would be refused for. The source's findings do not stop one. */
  blocker?: Problem;
  /** Whether the source has had its say on the mapping as it stands. */
  source: 'checked' | 'checking' | 'unchecked';
}

/** Always the same list, so that an answer of "still none" renders nothing again. */
const NO_PROBLEMS: Problem[] = [];

export function useProblems(pipeline: Pipeline, connections: KnownConnection[], readOnly: boolean): Findings {
  const definition = useDebounced(pipeline, 500);
  const check = useQuery({
    queryKey: ['check', definition],
    queryFn: async ({ signal }) => ({ definition, ...(await callApi(checkMapping, { body: { definition } }, signal)) }),
    enabled: !readOnly,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const checked = check.data;
  const found = useMemo(() => {
    const own = validatePipeline(pipeline, new Map(connections.map(({ name, type }) => [name, type])));
    // Until the next answer comes, a finding stays only on a field that is still the one it was made of.
    const standing = (checked?.problems ?? []).filter(({ path }) => {
      const namePath = [...ownerOf(path), 'name'];
      const sameName = valueAt(checked?.definition, namePath) === valueAt(pipeline, namePath);
      return sameName && JSON.stringify(valueAt(checked?.definition, path)) === JSON.stringify(valueAt(pipeline, path));
    });
    const all = uniqBy([...own, ...standing], ({ path, message }) => `${path.join()} ${message}`);
    return {
      problems: all.length > 0 ? sortBy(all, ['severity']) : NO_PROBLEMS,
      blocker: own.find(({ severity }) => severity === 'error'),
    };
  }, [pipeline, connections, checked]);

  if (readOnly || check.isError) return { ...found, source: 'unchecked' };
  return {
    ...found,
    source: definition !== pipeline || check.isPlaceholderData || check.isPending ? 'checking' : 'checked',
  };
}
