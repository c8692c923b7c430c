'use client';

import { sortBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { writtenOf } from '@/components/editor/state/session';
import { DefinitionDiff } from '@/components/editor/versions/definition-diff';
import { TestResults } from '@/components/search/test-results';
import { LinkButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { Stats } from '@/components/ui/stats';
import { Table } from '@/components/ui/table';
import { getVersion } from '@/lib/model/api/pipelines';
import type { IndexReleases } from '@/lib/model/api/releases';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { formatCount } from '@/lib/model/format';
import type { Hold } from '@/lib/model/runs/release';
import { DocumentChanges, useChanges } from './changes-report';

const PROBES_SHOWN = 8;

export type Held = IndexReleases & { held: NonNullable<IndexReleases['held']> };

/** All that the gates found of a held release, and what it changes. */
export function ReleaseFindings({ pipelineId: id, release }: { pipelineId: string; release: Held }): ReactNode {
  const { version, verdict } = release.held;
  const { holds, documents, tests, probes, at } = verdict;
  const before = useApiQuery(getVersion, { params: { id, version: release.version ?? version } });
  const after = useApiQuery(getVersion, { params: { id, version: verdict.version } });
  const changes = useChanges(
    id,
    { definition: after.data?.definition as Pipeline, index: release.entries[0] },
    after.data !== undefined,
  );
  const failing = tests.filter(({ failure }) => failure).length;
  const isOnlyWaiting = holds.every(({ gate }) => gate === 'approval');
  const isHeldBy = (gate: Hold['gate']): 'danger' | false => holds.some((hold) => hold.gate === gate) && 'danger';
  const shift = (from: number, to: number, capped = false): string =>
    `${formatCount(from)} → ${formatCount(to)}${capped ? '+' : ''}`;
  const [everything, ...words] = probes;
  const moved = sortBy(words, [({ before: from, after: to }) => -Math.abs(to - from) / Math.max(from, to, 1)]).slice(
    0,
    PROBES_SHOWN,
  );
  const edit = (
    <LinkButton size="sm" href={`/pipelines/${id}/edit`}>
      Open the editor
    </LinkButton>
  );

  return (
    <>
      <Notice
        tone={isOnlyWaiting ? 'success' : 'warning'}
        title={`${isOnlyWaiting ? 'It passed every gate, and waits for approval.' : 'It is held.'}${release.version ? ` Version ${release.version} goes on serving.` : ''}`}
        actions={!isOnlyWaiting && edit}
      >
        {holds.map(({ gate, message }) => gate !== 'approval' && <p key={gate}>{message}</p>)}
        <p className="text-xs text-muted">
          Judged <RelativeTime time={at} long />.
        </p>
      </Notice>
      <Stats
        stats={[
          { label: 'Documents', value: shift(documents.before, documents.after), tone: isHeldBy('guard') },
          ...(everything
            ? [
                {
                  label: 'Hits of the empty search',
                  value: shift(everything.before, everything.after, everything.capped),
                  tone: everything.after < everything.before ? isHeldBy('probes') : undefined,
                },
              ]
            : []),
          {
            label: 'Tests that pass',
            value: tests.length > 0 ? `${tests.length - failing} of ${tests.length}` : 'No tests',
            tone: isHeldBy('tests'),
          },
        ]}
      />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <div className="min-w-0 space-y-4">
          {tests.length > 0 && (
            <Card title="Tests" flush>
              <TestResults results={tests} />
            </Card>
          )}
          <Card title="What changed in the mapping">
            <div className="space-y-3">
              <QueryState query={after}>
                {(next) => (
                  <QueryState query={before}>
                    {(old) => <DefinitionDiff before={writtenOf(old)} after={writtenOf(next)} />}
                  </QueryState>
                )}
              </QueryState>
            </div>
          </Card>
          {moved.length > 0 && (
            <Card
              title="Probes"
              description="Words from the documents, searched in both indexes. Those that moved most."
              flush
            >
              <Table
                aria-label="Probes"
                rows={moved}
                rowKey={({ query }) => query}
                columns={[
                  { header: 'Word', className: 'h-8', cell: ({ query }) => query },
                  { header: 'Now', className: 'h-8', numeric: true, cell: (probe) => formatCount(probe.before) },
                  {
                    header: 'After',
                    className: 'h-8',
                    numeric: true,
                    cell: (probe) => `${formatCount(probe.after)}${probe.capped ? '+' : ''}`,
                  },
                ]}
              />
            </Card>
          )}
        </div>
        <Card title="What changes in the documents">
          <QueryState query={after}>
            {() => (
              <QueryState query={changes}>
                {({ indexes: [first] }) => first && <DocumentChanges changes={first} />}
              </QueryState>
            )}
          </QueryState>
        </Card>
      </div>
    </>
  );
}
