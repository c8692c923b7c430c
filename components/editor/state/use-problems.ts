import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query';
import { isEqual, pick, sortBy, uniqBy } from 'es-toolkit';
import { useMemo } from 'react';
import { callApi } from '@/components/api/call-api';
import { apiKey } from '@/components/api/hooks';
import { useDebounced } from '@/components/ui/use-debounced';
import { getTable } from '@/lib/model/api/catalog';
import { checkMapping, previewMapping } from '@/lib/model/api/mappings';
import { checkIndexNames } from '@/lib/model/api/pipelines';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { valueAt } from '@/lib/model/edits/at-path';
import { ownerOf } from '@/lib/model/edits/outline';
import type { Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import { validatePipeline } from '@/lib/model/validation/validate-pipeline';
import type { KnownConnection } from './editor-context';
import type { Draft } from './session';

export const WAITING_YAML = 'waiting_yaml';
export const WAITING_BOX = 'waiting_box';

/** A migration can break a mapping, or mend it, while nobody types. */
const RECHECK_MS = 15_000;

export interface Findings {
  problems: Problem[];
  /** Whether the source has had its say on the mapping as it stands. */
  source: 'checked' | 'checking' | 'unchecked';
}

/** Always the same list, so that an answer of "still none" renders nothing again. */
const NO_PROBLEMS: Problem[] = [];

export function waitingProblems({ yaml, boxes }: Draft): Problem[] {
  return [
    ...(yaml?.waiting
      ? [errorAt([], WAITING_YAML, 'The YAML cannot be read yet, so its last changes do not apply')]
      : []),
    ...boxes.map(({ path, label, error }) => errorAt(path, WAITING_BOX, `${label}: ${error}`)),
  ];
}

/** The broken rules of the model. A save is refused for an error among them, and not for the source's findings. */
export function ruleProblems(pipeline: Pipeline, connections: KnownConnection[]): Problem[] {
  return validatePipeline(pipeline, new Map(connections.map(({ name, type }) => [name, type])));
}

export function useProblems(
  id: string,
  pipeline: Pipeline,
  connections: KnownConnection[],
  readOnly: boolean,
): Findings {
  const definition = useDebounced(pipeline, 500);
  // A key is hashed at every render, which for an object of this size would slow each keystroke.
  const [text, naming] = useMemo(() => {
    const indexes = definition.indexes.map((entry) =>
      pick(entry, ['name', 'index', 'schema', 'table', 'enabled', 'forEach']),
    );
    return [JSON.stringify(definition), { ...definition, indexes }];
  }, [definition]);
  const client = useQueryClient();
  const options = { enabled: !readOnly, placeholderData: keepPreviousData, gcTime: 0 };
  const check = useQuery({
    queryKey: ['check', text],
    queryKeyHashFn: () => text,
    async queryFn({ signal }) {
      const { problems } = await callApi(checkMapping, { body: { definition } }, signal);
      const earlier = client.getQueryCache().get<Pick<Findings, 'problems'>>(text)?.state.data;
      // Another answer about the same mapping means that the source has changed under the side panes too.
      if (earlier && !isEqual(earlier.problems, problems)) {
        for (const queryKey of [apiKey(getTable), apiKey(previewMapping)]) void client.invalidateQueries({ queryKey });
      }
      return { definition, problems };
    },
    refetchInterval: RECHECK_MS,
    ...options,
  });
  const names = useQuery({
    queryKey: ['index names', id, naming],
    queryFn: async ({ signal }) => ({
      definition: naming,
      ...(await callApi(checkIndexNames, { params: { id }, body: { definition: naming } }, signal)),
    }),
    ...options,
  });
  const own = useMemo(() => ruleProblems(pipeline, connections), [pipeline, connections]);
  const [checked, named] = [check.data, names.data];
  const problems = useMemo(() => {
    // Until the next answer comes, a finding stays only on a field that is still the one it was made of.
    const standing = [checked, named].flatMap((answer) =>
      (answer?.problems ?? []).filter(({ path }) =>
        [[...ownerOf(path), 'name'], path].every(
          (each) => JSON.stringify(valueAt(answer?.definition, each)) === JSON.stringify(valueAt(pipeline, each)),
        ),
      ),
    );
    const all = uniqBy([...own, ...standing], ({ path, message }) => `${path.join()} ${message}`);
    return all.length > 0 ? sortBy(all, ['severity']) : NO_PROBLEMS;
  }, [pipeline, own, checked, named]);

  if (readOnly || check.isError || names.isError) return { problems, source: 'unchecked' };
  const asking = [check, names].some((query) => query.isPlaceholderData || query.isPending);
  return { problems, source: definition !== pipeline || asking ? 'checking' : 'checked' };
}
