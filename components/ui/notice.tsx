import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { TONE_SURFACE, TONE_TEXT, type Tone } from './tone';

const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

export function ToneIcon({ tone }: { tone: Tone }): ReactNode {
  const Icon = ICONS[tone];
  return <Icon className={cn('mt-0.5 size-4 shrink-0', TONE_TEXT[tone])} />;
}

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', title, actions, className, children }: NoticeProps): ReactNode {
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={cn('flex gap-2.5 rounded-lg border p-3', TONE_SURFACE[tone], className)}
    >
      <ToneIcon tone={tone} />
      <div className="min-w-0 flex-1 space-y-1.5 wrap-anywhere">
        {title && <p className="font-medium">{title}</p>}
        {children}
        {actions && <div className="flex flex-wrap gap-2 pt-1">{actions}</div>}
      </div>
    </div>
  );
}
