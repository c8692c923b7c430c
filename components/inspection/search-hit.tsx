'use client';
import { escapeRegExp } from 'es-toolkit';
import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import { useMemo, useState, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { jsonLines } from '@/components/ui/json-lines';
import { JsonView } from '@/components/ui/json-view';

const LINES_READ = 500;
const FACTS_SHOWN = 4;

interface SearchHitProps {
  id: string;
  body: string;
  /** The query, whose words are marked. */
  words: string;
  trace: string | null;
}

/** A hit in two lines: what looks like its title, then a few values, those that hold a word of the query first. */
export function SearchHit({ id, body, words, trace }: SearchHitProps): ReactNode {
  const [open, setOpen] = useState(false);
  const values = useMemo(() => scalarsOf(body), [body]);
  const terms = words.split(/\s+/).filter(Boolean).map(escapeRegExp);
  const pattern = terms.length > 0 ? new RegExp(`(${terms.join('|')})`, 'i') : undefined;
  const title = values.find(({ path }) => /^(title|name|label|subject)$/i.test(path));
  const others = values.filter((value) => value !== title && value.text !== id);
  const matching = others.filter(({ text }) => pattern?.test(text)).slice(0, 1);
  const facts = [...new Set([...matching, ...others.filter(({ text }) => text.length <= 40)])].slice(0, FACTS_SHOWN);

  const marked = (text: string): ReactNode =>
    (pattern ? text.split(pattern) : [text]).map((part, position) =>
      position % 2 === 0 ? (
        part
      ) : (
        <mark key={position} className="rounded-xs bg-accent-soft text-accent">
          {part}
        </mark>
      ),
    );

  return (
    <li>
      <div className="flex items-center gap-3 px-4 py-2.5 hover:bg-subtle/60">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-w-0 flex-1 items-center gap-2 text-left"
        >
          <ChevronRight className={cn('size-4 shrink-0 text-muted', open && 'rotate-90')} />
          <span className="min-w-0">
            <span className="block truncate">
              {title && <span className="mr-2 font-medium">{marked(title.text)}</span>}
              <span className="font-mono text-xs text-muted">{id}</span>
            </span>
            <span className="block truncate text-xs">
              {facts.map(({ path, text }, position) => (
                <span key={position} className="mr-3">
                  <span className="font-mono text-muted">{path}</span> {marked(text.slice(0, 200))}
                </span>
              ))}
            </span>
          </span>
        </button>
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
