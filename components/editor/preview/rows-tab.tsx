import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorNotice } from '@/components/ui/error-notice';
import { Notice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/skeleton';
import { Table } from '@/components/ui/table';
import { checkMappingRows } from '@/lib/model/api/mappings';
import { entryName } from '@/lib/model/definition/pipeline';
import { leavesOf, shapeOf } from '@/lib/model/definition/shape';
import { keyParts } from '@/lib/model/documents/document';
import type { RowCheck } from '@/lib/model/documents/preview';
import { ENGINES } from '@/lib/model/engines/engine-of';
import { dottedName } from '@/lib/model/engines/index-shape';
import { countOf, formatBytes, formatDuration } from '@/lib/model/format';
import { engineTypeOf, useActions, useEditor } from '../state/editor-context';
import { linkedPath } from '../state/url-state';
import { PreviewFrame, Scrolling, useDestination, useVariant } from './preview-frame';

const percent = new Intl.NumberFormat('en', { style: 'percent', maximumFractionDigits: 1 });

/** Asked for with a button, since it reads a thousand rows of what may be production. */
export function RowsTab({ onShow }: { onShow(key: string[]): void }): ReactNode {
  const { pipeline } = useEditor();
  const destination = useDestination();
  const index = entryName(useVariant());
  const check = useApiMutation(checkMappingRows, { refresh: false });
  const asked = check.variables?.body;
  const outdated = asked?.definition !== pipeline || asked.index !== index || asked.destination !== destination;
  const button = (
    <Button
      size="sm"
      loading={check.isPending}
      onClick={() => check.mutate({ body: { definition: pipeline, index, destination } })}
    >
      <ListChecks /> Check 1,000 rows
    </Button>
  );
  const footer =
    check.data &&
    (outdated ? 'The mapping has changed since this check.' : `Checked in ${formatDuration(check.data.elapsedMs)}`);
  return (
    <PreviewFrame tools={button} footer={footer} busy={check.isPending}>
      <Scrolling>
        {check.error && <ErrorNotice error={check.error} className="m-3" />}
        {check.isPending && <Skeleton />}
        {check.data && <Report report={check.data} onShow={onShow} />}
        {check.isIdle && (
          <EmptyState icon={<ListChecks />} title="Try the mapping on more than one row">
            Builds 1,000 documents and sends none. Shows null rates, the largest document and what would be rejected.
          </EmptyState>
        )}
      </Scrolling>
    </PreviewFrame>
  );
}

function Report({ report, onShow }: { report: RowCheck; onShow(key: string[]): void }): ReactNode {
  const { pipeline, entry, connections } = useEditor();
  const { select } = useActions();
  const { documents, averageBytes, largest, fields, rejected, rejections } = report;
  const type = engineTypeOf(connections, useDestination());
  const leaves = leavesOf(shapeOf(entry.fields ?? []));
  const cautions = report.inexact.flatMap((found) => {
    // A column that `allColumns` added has no flags.
    const leaf = leaves.find((one) => dottedName(one) === found.field) ?? {
      type: /\./.test(found.example) ? 'decimal' : 'long',
    };
    const effect = type && ENGINES[type].inexactNumber?.(leaf);
    return effect ? { ...found, effect } : [];
  });
  const keyLink = (key: string): ReactNode =>
    key && (
      <button type="button" className="link font-mono" onClick={() => onShow(keyParts(key))}>
        {keyParts(key).join(', ')}
      </button>
    );
  const share = (count: number, values: number): ReactNode =>
    count === 0 ? <span className="text-muted">–</span> : percent.format(count / values);
  return (
    <>
      <div className="space-y-2 p-3">
        <Notice
          tone={rejected > 0 ? 'danger' : 'success'}
          title={`${rejected === 0 ? 'None' : rejected} of ${countOf(documents, 'document')} would be rejected`}
        >
          {rejections.map(({ key, reason }, position) => (
            <p key={position} className="text-xs">
              {keyLink(key)} {reason}
            </p>
          ))}
        </Notice>
        {cautions.map(({ field, values, example, effect }) => (
          <Notice
            key={field}
            tone="warning"
            title={`${field} has ${countOf(values, 'value')} with more digits than a double`}
          >
            <p className="text-xs wrap-anywhere">
              One is {example}. {effect}
            </p>
          </Notice>
        ))}
        {largest && (
          <p className="px-1 text-xs">
            {formatBytes(averageBytes)} on average. The largest is {formatBytes(largest.bytes)}: {keyLink(largest.key)}
          </p>
        )}
      </div>
      <Table
        aria-label="Null rates"
        rows={fields}
        rowKey={({ path }) => path.join()}
        columns={[
          {
            header: 'Field',
            className: 'h-7 py-0',
            cell: ({ field }) => (
              <button
                type="button"
                className="min-h-6 text-left font-mono text-xs wrap-anywhere hover:text-accent"
                onClick={() => select(linkedPath(pipeline, entryName(entry), field), true)}
              >
                {field}
              </button>
            ),
          },
          {
            header: 'Null',
            numeric: true,
            className: 'h-7 py-0 text-xs',
            cell: ({ nulls, values }) => share(nulls, values),
          },
          {
            header: 'Empty',
            numeric: true,
            className: 'h-7 py-0 text-xs',
            cell: ({ empty, values }) => share(empty, values),
          },
        ]}
      />
    </>
  );
}
