import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { QueryState } from '@/components/ui/query-state';
import { Skeleton } from '@/components/ui/skeleton';
import { getPipeline } from '@/lib/model/api/pipelines';
import { mergePipelines } from '@/lib/model/edits/merge';
import type { Pipeline } from '@/lib/model/pipeline';
import { useActions, useEditor } from '../state/editor-context';
import { ChangeList } from './definition-diff';

/** Someone saved first. Their changes are shown, and nothing is saved until the user has chosen. */
export function Conflict({ onMerged, onDropped }: { onMerged(): void; onDropped(): void }): ReactNode {
  const { pipelineId, pipeline, saved } = useEditor();
  const { edit, dispatch } = useActions();
  const newest = useApiQuery(getPipeline, { params: { id: pipelineId } }, { refetchOnMount: 'always' });
  if (newest.isFetching && newest.data?.version === saved.version) return <Skeleton rows={2} />;
  return (
    <QueryState query={newest}>
      {(theirs) => {
        const merged = mergePipelines(saved.definition, pipeline, theirs.definition);
        const goOn = (definition: Pipeline, done: () => void) => () => {
          dispatch({ type: 'rebase', saved: theirs });
          edit(() => definition);
          done();
        };
        const actions = (
          <>
            <Button size="sm" variant="primary" onClick={goOn(merged.pipeline, onMerged)}>
              Put my changes on top
            </Button>
            <Button size="sm" onClick={goOn(theirs.definition, onDropped)}>
              Drop my changes
            </Button>
          </>
        );
        return (
          <Notice
            tone="warning"
            title={`${theirs.author} saved version ${theirs.version} while you edited version ${saved.version}.`}
            actions={actions}
          >
            <ChangeList before={saved.definition} after={theirs.definition} />
            <p className="text-xs">
              {merged.clashes.length > 0
                ? `You both changed ${merged.clashes.join(', ')}. There yours would stand.`
                : 'Your changes do not touch theirs.'}
            </p>
          </Notice>
        );
      }}
    </QueryState>
  );
}
