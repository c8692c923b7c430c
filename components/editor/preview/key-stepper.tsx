import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { keyParts } from '@/lib/model/documents/document';
import type { Preview } from '@/lib/model/documents/preview';

interface KeyStepperProps {
  /** Empty where rows have no key, and are counted instead. */
  columns: string[];
  /** The key that was asked for. */
  asked?: string[];
  preview?: Preview;
  /** Without a key, the first row. */
  onChange(key?: string[]): void;
}

export function KeyStepper({ columns, asked, preview, onChange }: KeyStepperProps): ReactNode {
  const first = preview?.documents[0]?.key;
  const parts = asked ?? (first ? keyParts(first) : []);
  const step = (label: string, key: string | undefined, icon: ReactNode): ReactNode => (
    <IconButton
      label={label}
      size="sm"
      aria-disabled={!key}
      className="aria-disabled:opacity-40"
      onClick={() => key && onChange(keyParts(key))}
    >
      {icon}
    </IconButton>
  );
  return (
    <form
      className="flex min-w-0 flex-1 items-center justify-end gap-1"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = new FormData(event.currentTarget).getAll('part').map(String);
        onChange(typed.some(Boolean) ? typed : undefined);
      }}
    >
      {(columns.length > 0 ? columns : ['row']).map((column, position) => (
        <label key={column} className="flex min-w-0 items-center gap-1.5 font-mono text-xs text-muted">
          <span className="max-w-20 truncate">{column}</span>
          <Input
            key={parts[position]}
            name="part"
            aria-label={`Key: ${column}`}
            defaultValue={parts[position]}
            autoComplete="off"
            className="h-7 w-20 text-fg"
          />
        </label>
      ))}
      <button type="submit" hidden />
      {step('Previous row', preview?.previous, <ChevronLeft />)}
      {step('Next row', preview?.next, <ChevronRight />)}
    </form>
  );
}
