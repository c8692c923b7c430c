'use client';
import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { cn } from './cn';
import { jsonLines, type JsonLine } from './json-lines';

const MAX_LINES = 3000;

interface JsonViewProps {
  /** JSON text. */
  text: string;
  'aria-label': string;
  /** Which lines are marked. The first is scrolled to. */
  highlight?(line: JsonLine): boolean;
  /** What is marked, where the keys above a line do not tell. A new one is scrolled to. */
  subject?: string[];
  className?: string;
}

function valueClass(value: string): string {
  if (value.startsWith('"')) return 'text-success';
  return /^[[\]{}n]/.test(value) ? 'text-muted' : 'text-accent';
}

export function JsonView({ text, highlight, subject, className, ...props }: JsonViewProps): ReactNode {
  const lines = useMemo(() => jsonLines(text, MAX_LINES), [text]);
  const frame = useRef<HTMLDivElement>(null);
  // A new field is selected before the document that holds it arrives.
  const highlighted = highlight && JSON.stringify([lines.find(highlight)?.names, subject]);

  useEffect(() => {
    const box = frame.current;
    const first = box?.querySelector<HTMLElement>('[data-highlighted]');
    if (!box || !first) return;
    const offset = first.offsetTop - box.scrollTop;
    if (offset < 0 || offset > box.clientHeight - first.offsetHeight) box.scrollTop = first.offsetTop - 40;
  }, [highlighted]);

  return (
    <div
      ref={frame}
      role="group"
      tabIndex={0}
      {...props}
      className={cn('relative overflow-auto py-2 font-mono text-xs leading-5 -outline-offset-2', className)}
    >
      {lines.map((line, position) => (
        <div
          key={position}
          data-highlighted={highlight?.(line) || undefined}
          className="pr-3 -indent-[2ch] wrap-anywhere whitespace-pre-wrap data-highlighted:bg-accent-soft"
          style={{ paddingLeft: `${line.depth * 2 + 4}ch` }}
        >
          {line.key && `${line.key}: `}
          <span className={valueClass(line.value)}>{line.value}</span>
          {line.comma && <span className="text-muted">,</span>}
        </div>
      ))}
      {lines.length === MAX_LINES && (
        <p className="px-4 pt-2 font-sans text-muted">
          Only the first {MAX_LINES.toLocaleString('en')} lines are shown.
        </p>
      )}
    </div>
  );
}
