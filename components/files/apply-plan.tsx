import type { ReactNode } from 'react';
import { ChangeLines, CostList } from '@/components/releases/changes-report';
import { Badge } from '@/components/ui/badge';
import { Checkbox } from '@/components/ui/checkbox';
import { Notice } from '@/components/ui/notice';
import type { Applied } from '@/lib/model/api/files';
import {
  changesNothing,
  describeRebuild,
  describeUnset,
  listChanges,
  listConsequences,
} from '@/lib/model/file/describe-applied';

const TONES = { added: 'success', removed: 'danger', changed: 'accent', moved: 'neutral' } as const;

interface ApplyPlanProps {
  plan: Applied;
  consented: boolean;
  onConsent(consented: boolean): void;
}

/** What a dry run found. */
export function ApplyPlan({ plan, consented, onConsent }: ApplyPlanProps): ReactNode {
  const { pipeline, rebuilds } = plan;
  const consequences = listConsequences(plan);
  const unset = plan.unsetVariables.length > 0 && (
    <Notice tone="warning">
      <p>{describeUnset(plan)}</p>
    </Notice>
  );
  if (changesNothing(plan)) {
    return (
      <>
        <Notice tone="success" title={`No changes: this is version ${pipeline.version} of ${pipeline.name}.`} />
        {unset}
      </>
    );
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
      {consequences.length > 0 && (
        <Notice tone="warning" title="This changes more than the pipeline">
          {consequences.map((consequence) => (
            <p key={consequence}>{consequence}</p>
          ))}
          <p>If you mean another server, give its connection another name in the file.</p>
          <Checkbox
            label="Change the stored connections"
            checked={consented}
            onChange={onConsent}
            className="pt-1 font-medium"
          />
        </Notice>
      )}
      {unset}
      <Notice tone={rebuilds.length > 0 && pipeline.action !== 'create' ? 'warning' : 'neutral'}>
        <p>{describeRebuild(plan)}</p>
        <ChangeLines indexes={plan.documents ?? []} />
        <CostList costs={plan.costs.filter(({ exists }) => exists)} />
      </Notice>
    </>
  );
}
