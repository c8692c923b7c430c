import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Select } from '@/components/ui/select';
import { entryName } from '@/lib/model/definition/pipeline';
import { variantNames } from '@/lib/model/definition/variants';
import { ENGINES } from '@/lib/model/engines/engine-of';
import { engineTypeOf, useEditor } from '../state/editor-context';
import { useUrlState } from '../state/url-state';
import { useVariant } from './use-entry-request';

export interface PreviewProps {
  /** The connection whose encoding is shown. */
  destination?: string;
}

interface PreviewFrameProps extends PreviewProps {
  tools?: ReactNode;
  footer?: ReactNode;
  /** What is shown belongs to the mapping as it was a moment ago. */
  busy?: boolean;
  children: ReactNode;
}

export function PreviewFrame({ destination, tools, footer, busy, children }: PreviewFrameProps): ReactNode {
  const { pipeline, entry, connections } = useEditor();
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
