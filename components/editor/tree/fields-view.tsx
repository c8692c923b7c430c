import { useEffect, useState, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Settled, useEditor } from '../state/editor-context';
import { FieldTree } from './field-tree';
import { FLAGS } from './flag-toggles';
import { MirroredColumns } from './mirrored-columns';
import { Suggestions } from './suggestions';
import { CELLS } from './tree-row';

/** The inspector takes its room from the tree, and must not push out the row that it is about. */
function keepSelectionInSight(frame: HTMLElement | null): (() => void) | undefined {
  if (!frame) return undefined;
  const observer = new ResizeObserver(() =>
    frame.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' }),
  );
  observer.observe(frame);
  return () => observer.disconnect();
}

const MIRRORED = (
  <Settled>
    <MirroredColumns />
  </Settled>
);
const SUGGESTIONS = (
  <Settled>
    <Suggestions />
  </Settled>
);

export function FieldsView(): ReactNode {
  const { entry, position } = useEditor();
  const [frame, setFrame] = useState<HTMLElement | null>(null);
  useEffect(() => keepSelectionInSight(frame), [frame]);
  return (
    <>
      <div ref={setFrame} className="@container relative min-h-0 flex-1 overflow-y-auto scroll-pt-7">
        <Heading />
        <FieldTree key={position} frame={frame} />
        {entry.allColumns && MIRRORED}
      </div>
      {SUGGESTIONS}
    </>
  );
}

function Heading(): ReactNode {
  return (
    <div
      aria-hidden
      className="sticky top-0 z-10 flex h-7 items-center gap-2 border-b bg-canvas pr-1.5 pl-2 text-xs text-muted"
    >
      <span className={cn(CELLS.name, 'pl-6')}>Field</span>
      <span className={CELLS.type}>Type</span>
      <span className="flex-1 @max-lg:hidden">From</span>
      <span className="mr-6 flex">
        {FLAGS.map(([flag, label, icon]) => (
          <span key={flag} title={label} className="grid size-6 place-items-center *:size-3.5">
            {icon}
          </span>
        ))}
      </span>
    </div>
  );
}
