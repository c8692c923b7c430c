import { useMemo } from 'react';
import { useUrlState } from '@/components/editor/state/url-state';
import { useDebounced } from '@/components/ui/use-debounced';
import type { EntryRequest } from '@/lib/model/api/mappings';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { variantsOf } from '@/lib/model/definition/variants';
import { useEditor } from '../state/editor-context';

/**
 * The unsaved mapping as a request, a moment after the last edit. Each request is its own query, so a slow
 * reply to an older one is cancelled and can never stand in for the newest.
 */
export function useEntryRequest(destination?: string): { body: EntryRequest; behind: boolean } {
  const { pipeline } = useEditor();
  const index = entryName(useVariant());
  const latest = useMemo(() => ({ definition: pipeline, index, destination }), [pipeline, index, destination]);
  const body = useDebounced(latest, 150);
  return { body, behind: body !== latest };
}

/** The entry as it is built, for the value of `forEach` that is previewed. */
export function useVariant(): IndexEntry {
  const { entry } = useEditor();
  const [{ variant }] = useUrlState();
  const variants = useMemo(() => variantsOf(entry), [entry]);
  return variants.find((one) => entryName(one) === variant) ?? variants[0] ?? entry;
}
