import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { CopyButton } from '@/components/ui/copy-box';
import { QueryState } from '@/components/ui/query-state';
import { explainMapping } from '@/lib/model/api/mappings';
import { PreviewFrame, useDestination, useEntryRequest } from './preview-frame';

export function SqlTab(): ReactNode {
  const { body, behind } = useEntryRequest(useDestination());
  const explanation = useApiQuery(explainMapping, { body }, { placeholderData: keepPreviousData, gcTime: 0 });
  const tools = <span className="truncate pr-2 text-xs text-muted">One range of a load</span>;
  return (
    <PreviewFrame tools={tools} busy={behind || explanation.isFetching}>
      <QueryState query={explanation}>
        {({ sql, plan }) => (
          <>
            <Listing title="Query" text={sql} />
            <Listing title="Plan" text={plan} />
          </>
        )}
      </QueryState>
    </PreviewFrame>
  );
}

function Listing({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <div role="group" aria-label={title} className="flex min-h-0 flex-1 flex-col last:border-t">
      <div className="flex h-8 shrink-0 items-center justify-between pr-1.5 pl-4">
        <h3 className="text-xs font-semibold">{title}</h3>
        <CopyButton label={title.toLowerCase()} text={text} />
      </div>
      <pre
        tabIndex={0}
        className="min-h-0 flex-1 overflow-auto px-4 pb-3 font-mono text-xs leading-5 -outline-offset-2"
      >
        {text}
      </pre>
    </div>
  );
}
