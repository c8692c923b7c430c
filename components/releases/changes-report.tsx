'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { partition, uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Differences } from '@/components/inspection/differences';
import { Badge } from '@/components/ui/badge';
import { Notice } from '@/components/ui/notice';
import { previewChanges, type ChangeReport, type Cost, type EntryChanges } from '@/lib/model/api/releases';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { describeCost, describeDocuments } from '@/lib/model/documents/describe-changes';
import { countOf, formatCount } from '@/lib/model/format';

const TONES = { added: 'success', removed: 'danger', changed: 'warning' } as const;
const FIELDS_SHOWN = 12;

/** What a definition does to the indexes that serve. With `index`, that entry is compared even if it has not changed. */
export function useChanges(
  pipelineId: string,
  body: { definition: Pipeline; index?: string },
  enabled = true,
): UseQueryResult<ChangeReport> {
  return useApiQuery(
    previewChanges,
    { params: { id: pipelineId }, body },
    { gcTime: 0, refetchOnWindowFocus: false, enabled },
  );
}

export function ChangeLines({ indexes }: { indexes: EntryChanges[] }): ReactNode {
  return indexes.map((changes) => (
    <p key={changes.index} className="text-xs">
      <span className="font-mono">{changes.index}</span>. {describeDocuments(changes)}
    </p>
  ));
}

export function CostList({ costs }: { costs: Cost[] }): ReactNode {
  return (
    <ul aria-label="Cost" className="space-y-0.5 text-xs">
      {costs.map((cost) => (
        <li key={`${cost.destination} ${cost.index}`}>
          <span className="font-mono">{cost.index}</span> in {cost.destination}: {describeCost(cost)}.
        </li>
      ))}
    </ul>
  );
}

/** The most that any index needs, if that is more than its settings. */
function neededFor(costs: Cost[]): string | undefined {
  const [rebuilt, unloaded] = partition(
    costs.filter(({ work }) => work === 'rebuild'),
    ({ exists }) => exists,
  );
  const names = (some: Cost[]): string => uniq(some.flatMap(({ entries }) => entries)).join(', ');
  if (rebuilt.length > 0) return `A rebuild is needed: ${names(rebuilt)}`;
  if (unloaded.length > 0) return `A first load is needed: ${names(unloaded)}`;
  return costs.some(({ work }) => work === 'pass') ? 'A rebuild is needed only if a document changes.' : undefined;
}

/** For a dialog: a line for each entry whose documents may change, and the cost in each destination. */
export function ChangesSummary({ pipelineId, definition }: { pipelineId: string; definition: Pipeline }): ReactNode {
  const { data, error } = useChanges(pipelineId, { definition });
  if (error)
    return <Notice tone="warning" title={`What this does to the indexes could not be worked out. ${error.message}`} />;
  if (!data) return <Notice title="Working out what this does to the indexes…" />;
  const needed = neededFor(data.costs);
  return (
    <Notice
      tone={needed ? 'accent' : 'success'}
      title={needed ?? 'No rebuild is needed: the documents stay as they are.'}
    >
      <ChangeLines indexes={data.indexes} />
      <CostList costs={data.costs} />
    </Notice>
  );
}

export function DocumentChanges({ changes }: { changes: EntryChanges }): ReactNode {
  const { fields, examples, compared, sampled, caveat } = changes;
  return (
    <div className="space-y-3">
      <div>
        <p className="font-medium">{describeDocuments(changes)}</p>
        {sampled && !caveat && <p className="text-xs text-muted">The sample is the first and the last rows by key.</p>}
      </div>
      {fields.length > 0 && (
        <ul aria-label="Changed fields" className="space-y-1 text-xs">
          {fields.slice(0, FIELDS_SHOWN).map(({ field, changed }) => (
            <li key={field} className="flex justify-between gap-3">
              <span className="min-w-0 font-mono wrap-anywhere">{field}</span>
              <span className="shrink-0 text-muted tabular-nums">
                {formatCount(changed)} of {formatCount(compared)}
              </span>
            </li>
          ))}
          {fields.length > FIELDS_SHOWN && (
            <li className="text-muted">and {countOf(fields.length - FIELDS_SHOWN, 'other field')}</li>
          )}
        </ul>
      )}
      <ul aria-label="Examples" className="space-y-2 empty:hidden">
        {examples.map(({ key, change, differences }) => (
          <li key={`${change} ${key}`} className="space-y-1">
            <p className="flex items-center gap-2">
              <Badge tone={TONES[change]}>{change}</Badge>
              <span className="min-w-0 font-mono text-xs wrap-anywhere">key {key.join(', ')}</span>
            </p>
            <Differences
              of="release"
              differences={differences.map(({ path, before, after }) => ({ path, source: after, indexed: before }))}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}
