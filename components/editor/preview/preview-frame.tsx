import { useMemo, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Select } from '@/components/ui/select';
import { useDebounced } from '@/components/ui/use-debounced';
import type { EntryRequest } from '@/lib/model/api/mappings';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { variantNames, variantsOf } from '@/lib/model/definition/variants';
import { ENGINES } from '@/lib/model/engines/engine-of';
import { engineTypeOf, useEditor } from '../state/editor-context';
import { useUrlState } from '../state/url-state';

interface PreviewFrameProps {
  tools?: ReactNode;
  footer?: ReactNode;
  /** What is shown belongs to the mapping as it was a moment ago. */
  busy?: boolean;
  children: ReactNode;
}

export function PreviewFrame({ tools, footer, busy, children }: PreviewFrameProps): ReactNode {
  const { pipeline, entry, connections } = useEditor();
  const destination = useDestination();
  const variant = entryName(useVariant());
  const [, setUrl] = useUrlState();
  const options = pipeline.destinations.map((each) => {
    const type = engineTypeOf(connections, each.connection);
    return { value: each.connection, label: type && ENGINES[type].label, hint: each.connection };
  });
  return (
    <>
      <div className="flex h-10 shrink-0 items-center justify-between gap-2 border-b pr-1.5 pl-3">
        <Select
          aria-label="Destination"
          placeholder="Plain JSON"
          className="h-7 w-30 shrink-0 text-xs"
          value={destination}
          options={options}
          disabled={options.length === 0}
          onChange={(next) => void setUrl({ destination: next })}
        />
        {tools}
      </div>
      {entry.forEach && (
        <div className="shrink-0 border-b px-3 py-1.5">
          <Select
            aria-label="Index to preview"
            className="h-7 text-xs"
            value={variant}
            options={variantNames(entry)}
            onChange={(next) => void setUrl({ variant: next })}
          />
        </div>
      )}
      <div aria-busy={busy} className="relative flex min-h-0 flex-1 flex-col">
        <div className={cn('absolute inset-x-0 top-0 z-10 h-0.5 animate-pulse bg-accent', !busy && 'hidden')} />
        {children}
      </div>
      {footer && (
        <div className="flex h-9 shrink-0 items-center justify-between gap-2 border-t pr-1.5 pl-4 text-xs text-muted tabular-nums">
          {footer}
        </div>
      )}
    </>
  );
}

export function Scrolling({ children }: { children: ReactNode }): ReactNode {
  return (
    <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
      {children}
    </div>
  );
}

/** The connection whose encoding is shown. */
export function useDestination(): string | undefined {
  const { pipeline } = useEditor();
  const [{ destination }] = useUrlState();
  const names = pipeline.destinations.map(({ connection }) => connection);
  return names.find((name) => name === destination) ?? names[0];
}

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
