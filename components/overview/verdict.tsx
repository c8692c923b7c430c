import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { TONE_SURFACE, TONE_TEXT, type Tone } from '@/components/ui/tone';
import type { PipelineStatus } from '@/lib/model/api/monitoring';
import { countOf } from '@/lib/model/format';
import type { Health } from '@/lib/model/monitoring/health';

const ICONS = {
  danger: CircleAlert,
  warning: TriangleAlert,
  success: CircleCheck,
  neutral: CircleDashed,
  accent: CircleDashed,
};

function judge(pipelines: PipelineStatus[]): [tone: Tone, headline: string, detail: string] {
  const count = (health: Health): number => pipelines.filter((pipeline) => pipeline.health === health).length;
  const healthy = `${count('healthy')} of ${countOf(pipelines.length, 'pipeline')} ${count('healthy') === 1 ? 'is' : 'are'} healthy.`;
  if (count('failing'))
    return ['danger', `${countOf(count('failing'), 'pipeline is', 'pipelines are')} failing`, healthy];
  if (count('attention'))
    return ['warning', `${countOf(count('attention'), 'pipeline needs', 'pipelines need')} attention`, healthy];
  if (count('healthy')) return ['success', 'No pipeline needs attention', healthy];
  if (count('loading'))
    return ['accent', 'The first load is under way', 'The index can be searched as soon as it ends.'];
  return ['neutral', 'Nothing has been loaded yet', 'Open a pipeline and run it to build its first index.'];
}

/** The answer to "is search correct right now?", in one line. */
export function Verdict({ pipelines }: { pipelines: PipelineStatus[] }): ReactNode {
  const [tone, headline, detail] = judge(pipelines);
  const Icon = ICONS[tone];
  return (
    <div role="status" className="flex items-center gap-3 pb-1">
      <span className={cn('rounded-full border p-2', TONE_SURFACE[tone], TONE_TEXT[tone])}>
        <Icon className="size-5" />
      </span>
      <div>
        <h2 className="text-lg/6 font-semibold tracking-tight">{headline}</h2>
        <p className="text-muted">{detail}</p>
      </div>
    </div>
  );
}
