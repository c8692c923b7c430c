import { pick } from 'es-toolkit';
import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { useEditor } from '@/components/editor/state/editor-context';
import { CostList, DocumentChanges, useChanges } from '@/components/releases/changes-report';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorNotice } from '@/components/ui/error-notice';
import { Notice } from '@/components/ui/notice';
import { QueryState } from '@/components/ui/query-state';
import { previewChanges } from '@/lib/model/api/releases';
import { entryName } from '@/lib/model/definition/pipeline';
import { PreviewFrame, Scrolling, useEntryRequest, useVariant } from './preview-frame';

/** Follows each edit on a sample. Every row is compared only on a click, since that reads the whole table twice. */
export function ChangesTab(): ReactNode {
  const { pipelineId, pipeline } = useEditor();
  const index = entryName(useVariant());
  const { body, behind } = useEntryRequest();
  const sample = useChanges(pipelineId, pick(body, ['definition', 'index']));
  const whole = useApiMutation(previewChanges, { refresh: false });
  const isCurrent = whole.variables?.body.definition === pipeline && whole.variables.body.index === index;
  const shown = isCurrent && whole.data ? { ...sample, data: whole.data } : sample;
  const compareAll = sample.data?.indexes[0]?.sampled && !(isCurrent && whole.data) && (
    <Button
      size="sm"
      loading={isCurrent && whole.isPending}
      onClick={() => whole.mutate({ params: { id: pipelineId }, body: { definition: pipeline, index, all: true } })}
    >
      <GitCompareArrows /> Compare every row
    </Button>
  );
  const version = shown.data?.indexes[0]?.servingVersion;

  return (
    <PreviewFrame
      tools={compareAll}
      busy={behind || sample.isFetching}
      footer={typeof version === 'number' && `Compared with version ${version}, which serves.`}
    >
      <Scrolling>
        <div className="space-y-3 p-3">
          {isCurrent && whole.error && <ErrorNotice error={whole.error} />}
          <QueryState query={shown}>
            {({ indexes: [changes], costs }) =>
              changes && changes.servingVersion !== null ? (
                <>
                  <Notice title="What it costs">
                    <CostList costs={costs.filter(({ entries }) => entries.includes(changes.index))} />
                  </Notice>
                  <DocumentChanges changes={changes} />
                </>
              ) : (
                <EmptyState icon={<GitCompareArrows />} title="No index serves this entry yet">
                  After its first load, this shows what each edit would do to the documents.
                </EmptyState>
              )
            }
          </QueryState>
        </div>
      </Scrolling>
    </PreviewFrame>
  );
}
