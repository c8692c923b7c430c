import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { Health } from '@/lib/model/monitoring/health';

const LOOKS: Record<Health, [label: string, tone: Tone]> = {
  failing: ['Failing', 'danger'],
  attention: ['Needs attention', 'warning'],
  loading: ['Loading', 'accent'],
  unloaded: ['Not loaded', 'neutral'],
  healthy: ['Healthy', 'success'],
};

export function HealthBadge({ health }: { health: Health }): ReactNode {
  const [label, tone] = LOOKS[health];
  return (
    <Badge tone={tone} className="gap-1.5">
      <span className="size-1.5 rounded-full bg-current" />
      {label}
    </Badge>
  );
}
