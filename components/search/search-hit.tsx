'use client';
import { escapeRegExp, union, uniqBy } from 'es-toolkit';
import { ChevronRight, ThumbsDown, ThumbsUp } from 'lucide-react';
import Link from 'next/link';
import { useMemo, useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { jsonLines } from '@/components/ui/json-lines';
import { JsonView } from '@/components/ui/json-view';
import type { SearchHitView } from './search-state';

const LINES_READ = 500;
const FACTS_SHOWN = 4;

export type Pin = 'includes' | 'excludes';

interface SearchHitProps {
  hit: SearchHitView;
  rank: number;
  /** Against the other list, such as "up 2". */
  movement?: string;
  trace: string | null;
  pin?: Pin;
  onPin?(pin: Pin | undefined): void;
}

/** A hit in two lines: what looks like its title, then a few values, those that the engine matched first. */
export function SearchHit({
  hit: { id, body, matches },
  rank,
  movement,
  trace,
  pin,
  onPin,
}: SearchHitProps): ReactNode {
  const [open, setOpen] = useState(false);
  const values = useMemo(() => scalarsOf(body), [body]);
  function patternOf(path: string): RegExp | undefined {
    const words = matches.find(({ field }) => field === path)?.words.toSorted((a, b) => b.length - a.length);
    return words && new RegExp(`(${words.map(escapeRegExp).join('|')})`, 'i');
  }
  const title = values.find(({ path }) => /^(title|name|label|subject)$/i.test(path));
  const others = values.filter((value) => value !== title && !(value.text === id && /id$/i.test(value.path)));
  const matching = uniqBy(
    others.filter(({ path, text }) => patternOf(path)?.test(text)),
    ({ path }) => path,
  );
  const facts = union(
    matching,
    others.filter(({ text }) => text.length <= 40),
  ).slice(0, FACTS_SHOWN);
  function marked({ path, text }: { path: string; text: string }): ReactNode {
    const pattern = patternOf(path);
    // A long text is shown from just before its first match.
    const start = text.length > 60 && pattern ? Math.max(0, text.search(pattern) - 15) : 0;
    const shown = (start > 0 ? '…' : '') + text.slice(start, start + 200);
    return (pattern ? shown.split(pattern) : [shown]).map((part, position) =>
      position % 2 === 0 ? (
        part
      ) : (
        <mark key={position} className="rounded-xs bg-accent-soft text-accent">
          {part}
        </mark>
      ),
    );
  }
  const pinButton = (kind: Pin, label: string, icon: ReactNode): ReactNode => (
    <IconButton
      label={`${label} ${id}`}
      size="sm"
      aria-pressed={pin === kind}
      className="aria-pressed:bg-accent-soft aria-pressed:text-accent"
      onClick={() => onPin?.(pin === kind ? undefined : kind)}
    >
      {icon}
    </IconButton>
  );

  return (
    <li>
      <div className="flex items-center gap-2 py-2.5 pr-3 pl-2 hover:bg-subtle/60">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-w-0 flex-1 items-center gap-2 text-left"
        >
          <span className="w-5 shrink-0 text-right text-xs text-muted tabular-nums">{rank}</span>
          <ChevronRight className={cn('size-4 shrink-0 text-muted', open && 'rotate-90')} />
          <span className="min-w-0">
            <span className="block truncate">
              {title && <span className="mr-2 font-medium">{marked(title)}</span>}
              <span className="font-mono text-xs text-muted">{id}</span>
            </span>
            <span className="block truncate text-xs">
              {facts.map((fact, position) => (
                <span key={position} className="mr-3">
                  <span className="font-mono text-muted">{fact.path}</span> {marked(fact)}
                </span>
              ))}
            </span>
          </span>
        </button>
        {movement && <Badge tone={movement.startsWith('down') ? 'warning' : 'accent'}>{movement}</Badge>}
        {onPin && (
          <span className="flex">
            {pinButton('includes', 'Expect', <ThumbsUp />)}
            {pinButton('excludes', 'Rule out', <ThumbsDown />)}
          </span>
        )}
        {trace && (
          <Link href={trace} prefetch={false} className="link text-xs">
            Trace
          </Link>
        )}
      </div>
      {open && <JsonView aria-label={`Document ${id}`} text={body} className="max-h-96 border-t bg-canvas" />}
    </li>
  );
}

function scalarsOf(body: string): { path: string; text: string }[] {
  return jsonLines(body, LINES_READ)
    .filter(({ value }) => !/^[[\]{}n]/.test(value))
    .map(({ names, value }) => ({
      path: names.join('.'),
      text: value.startsWith('"') ? (JSON.parse(value) as string) : value,
    }));
}
