import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { TONE_SURFACE, TONE_TEXT, type Tone } from './tone';

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      {...props}
      className={cn(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded-md border px-1.5 text-xs font-medium whitespace-nowrap tabular-nums [&_svg]:size-3',
        TONE_SURFACE[tone],
        TONE_TEXT[tone],
        className,
      )}
    />
  );
}
