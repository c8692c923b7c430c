import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Notice } from '@/components/ui/notice';
import type { Applied } from '@/lib/model/api/files';
import { changesNothing, describeRebuild, listChanges } from '@/lib/model/file/describe-applied';

const TONES = { added: 'success', removed: 'danger', changed: 'accent', moved: 'neutral' } as const;

/** What a dry run found. */
export function ApplyPlan({ plan }: { plan: Applied }): ReactNode {
  const { pipeline, rebuilds } = plan;
  if (changesNothing(plan)) {
    return <Notice tone="success" title={`No changes: this is version ${pipeline.version} of ${pipeline.name}.`} />;
  }
  return (
    <>
      <ul aria-label="Changes" className="space-y-2">
        {listChanges(plan).map(({ change, text }, position) => (
          <li key={position} className="flex items-start gap-2">
            <Badge tone={TONES[change]}>{change}</Badge>
            <span className="min-w-0 pt-0.5 font-mono text-xs wrap-anywhere">{text}</span>
          </li>
        ))}
      </ul>
      <Notice tone={rebuilds.length > 0 && pipeline.action !== 'create' ? 'warning' : 'neutral'}>
        <p>{describeRebuild(plan)}</p>
      </Notice>
    </>
  );
}
