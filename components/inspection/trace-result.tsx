'use client';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useRetry } from '@/components/rejections/use-retry';
import { useStartRun } from '@/components/runs/use-start-run';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { within } from '@/components/ui/json-lines';
import { JsonView } from '@/components/ui/json-view';
import { Notice } from '@/components/ui/notice';
import { RelativeTime } from '@/components/ui/relative-time';
import type { Tone } from '@/components/ui/tone';
import type { Reply } from '@/lib/model/api/endpoint';
import type { traceKey } from '@/lib/model/api/inspection';
import type { WriteCause } from '@/lib/model/runs/patrol';
import { Differences } from './differences';

type Trace = Reply<typeof traceKey>;

const VERDICTS: Record<Trace['verdict'], [Tone, string]> = {
  equal: ['success', 'The index matches the source.'],
  stale: ['warning', 'The document in the index is stale.'],
  missing: ['warning', 'The document is missing from the index.'],
  extra: ['warning', 'The index holds a document that the source no longer gives.'],
  absent: ['neutral', 'Neither the source nor the index has this document.'],
  unbuildable: ['warning', 'No document can be built from this row.'],
};

const CAUSES: Record<WriteCause, string> = {
  load: 'in a load',
  change: 'after a change in the source',
  burst: 'after a change that touched many documents',
  comparison: 'after a comparison found it wrong',
  found: 'which read it back and had no need to write it',
};

export function TraceResult({ pipelineId, trace }: { pipelineId: string; trace: Trace }): ReactNode {
  const { verdict, pending, rejection, differences, written } = trace;
  const [tone, title] = VERDICTS[verdict];
  const [retry, start] = [useRetry(), useStartRun()];
  const unexplained = ['stale', 'missing', 'extra'].includes(verdict) && !pending && !rejection;
  const changed = differences.map(({ path }) => path.replace(/\[\d+\]/g, '').split('.'));

  const action = rejection ? (
    <Button
      size="sm"
      loading={retry.isPending}
      onClick={() => retry.mutate({ params: { id: pipelineId }, body: { ids: [rejection.id] } })}
    >
      Retry
    </Button>
  ) : (
    unexplained && (
      <Button size="sm" loading={start.isPending} onClick={() => start.mutate({ pipelineId, mode: 'repair' })}>
        Run a repair
      </Button>
    )
  );
  return (
    <>
      <Notice tone={tone} title={title} actions={action}>
        {pending && <p>The key is pending: live sync or the next run will deliver it.</p>}
        {rejection && (
          <p>
            Run #{rejection.runId} rejected it: {rejection.reason}
          </p>
        )}
        {unexplained && <p>The key is neither pending nor rejected.</p>}
        {written && (
          <p>
            {written.cause === 'found' ? 'Seen to be right' : 'Last written'} <RelativeTime time={written.at} long /> by{' '}
            <Link href={`/runs/${written.runId}`} className="link underline">
              run #{written.runId}
            </Link>
            , {CAUSES[written.cause]}.
          </p>
        )}
        {!written && trace.indexed !== null && <p>There is no record of when it was written.</p>}
      </Notice>
      <Differences differences={differences} />
      <div className="grid gap-4 md:grid-cols-2">
        <Side title="Built from the source now" json={trace.source} changed={changed} whyNone={trace.whyNoSource} />
        <Side
          title="In the index"
          json={trace.indexed}
          changed={changed}
          whyNone={trace.documentId && `Nothing has the id ${trace.documentId}.`}
        />
      </div>
    </>
  );
}

function Side({
  title,
  json,
  changed,
  whyNone,
}: {
  title: string;
  json: string | null;
  changed: string[][];
  whyNone: string | null;
}): ReactNode {
  return (
    <Card title={title} flush>
      {json === null ? (
        <EmptyState title="No document">{whyNone}</EmptyState>
      ) : (
        <JsonView aria-label={title} text={json} highlight={within(...changed)} className="max-h-[36rem]" />
      )}
    </Card>
  );
}
