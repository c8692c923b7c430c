'use client';
import { Wrench } from 'lucide-react';
import Link from 'next/link';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiPages } from '@/components/api/hooks';
import { Differences } from '@/components/inspection/differences';
import { traceHref } from '@/components/inspection/trace-params';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryList } from '@/components/ui/query-state';
import { Select } from '@/components/ui/select';
import { listDrift, type RunView } from '@/lib/model/api/runs';
import { countOf, formatCount } from '@/lib/model/format';
import { DRIFT_KINDS } from '@/lib/model/runs/run';
import { findingsOf } from './run-figures';
import { useStartRun } from './use-start-run';

const KIND_LABELS = { missing: 'Missing', stale: 'Stale', extra: 'Extra', settings: 'Settings' };

export function DriftReport({ run }: { run: RunView }): ReactNode {
  const { id, pipelineId, counts, options } = run;
  const [kind, setKind] = useQueryState('kind', parseAsStringLiteral(DRIFT_KINDS));
  const query = useApiPages(
    listDrift,
    { params: { id }, query: { kind } },
    { refetchInterval: !run.finishedAt && 3000 },
  );
  const start = useStartRun();
  const found = kind ? counts[kind] : findingsOf(counts);
  const settings = !kind || kind === 'settings' ? counts.settings : 0;
  const documents = found - settings;
  const listed = query.data?.length ?? 0;

  const actions = (
    <>
      <Select
        aria-label="Kind of drift"
        className="w-32"
        value={kind ?? ''}
        onChange={(next) => void setKind(next || null)}
        options={[
          { value: '', label: 'Every kind' },
          ...DRIFT_KINDS.map((value) => ({ value, label: KIND_LABELS[value] })),
        ]}
      />
      {run.status === 'drift' && (
        <Button
          variant="primary"
          loading={start.isPending}
          onClick={() => start.mutate({ pipelineId, mode: 'repair', index: options.index })}
        >
          <Wrench /> Repair
        </Button>
      )}
    </>
  );
  const description = [
    kind !== 'settings' &&
      (documents > 0 || settings === 0) &&
      `${countOf(documents, 'document')} differed from a fresh build.`,
    (kind === 'settings' || settings > 0) && `${countOf(settings, 'setting')} had been changed in the engine.`,
    listed > 0 && listed < found && `Here are the first ${formatCount(listed)}.`,
  ]
    .filter(Boolean)
    .join(' ');
  return (
    <Card title="Drift" description={description} actions={actions} flush>
      <QueryList query={query} empty={<EmptyState title="None of this kind is listed" />}>
        {(finding) => (
          <li key={finding.id} className="space-y-2 px-4 py-2.5">
            <p className="flex flex-wrap items-center gap-x-3 gap-y-1 wrap-anywhere">
              <Badge tone="warning">{KIND_LABELS[finding.kind]}</Badge>
              {finding.kind !== 'settings' && (
                <span className="font-mono text-xs font-medium">{finding.documentId}</span>
              )}
              <span className="mr-auto text-xs text-muted">
                {finding.entry} → {finding.destination}
              </span>
              {finding.key && finding.kind !== 'settings' && (
                <Link className="link text-xs" href={traceHref(pipelineId, { ...finding, key: finding.key })}>
                  Trace
                </Link>
              )}
            </p>
            <Differences of={finding.kind === 'settings' ? 'settings' : 'document'} differences={finding.differences} />
          </li>
        )}
      </QueryList>
    </Card>
  );
}
