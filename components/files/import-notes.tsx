import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { NOTE_LABELS, type ImportNote } from '@/lib/model/import/conversion';

const TONES = { dropped: 'danger', guessed: 'warning', differs: 'neutral' } as const;

export function ImportNotes({ notes }: { notes: ImportNote[] }): ReactNode {
  return (
    <Card title="Notes on the conversion" description="They also stand at the top of the file." flush>
      <ul className="divide-y">
        {notes.map(({ kind, place, message }, position) => (
          <li key={position} className="space-y-1 px-4 py-2.5 wrap-anywhere">
            <p className="flex flex-wrap items-center gap-2">
              <Badge tone={TONES[kind]}>{NOTE_LABELS[kind]}</Badge>
              <span className="font-mono text-xs">{place}</span>
            </p>
            <p>{message}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
