import { useMemo } from 'react';
import { useDebounced } from '@/components/ui/use-debounced';
import type { EntryRequest } from '@/lib/model/api/mappings';
import { entryName } from '@/lib/model/definition/pipeline';
import { useEditor } from '../state/editor-context';

/**
 * The unsaved mapping as a request, a moment after the last edit. Each request is its own query, so a slow
 * reply to an older one is cancelled and can never stand in for the newest.
 */
export function useEntryRequest(destination?: string): { body: EntryRequest; behind: boolean } {
  const { pipeline, entry } = useEditor();
  const latest = useMemo(
    () => ({ definition: pipeline, index: entryName(entry), destination }),
    [pipeline, entry, destination],
  );
  const body = useDebounced(latest, 150);
  return { body, behind: body !== latest };
}
