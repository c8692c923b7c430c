import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { CopyBox } from '@/components/ui/copy-box';
import { Dialog } from '@/components/ui/dialog';
import { RelativeTime } from '@/components/ui/relative-time';

interface ShownOnceProps {
  title: string;
  label: string;
  text: string;
  expiresAt: string | null;
  onClose(): void;
  /** What to do with it. */
  children: ReactNode;
}

/** A link or a key, of which only a hash is stored. */
export function ShownOnce({ title, label, text, expiresAt, onClose, children }: ShownOnceProps): ReactNode {
  const done = (
    <Button variant="primary" onClick={onClose}>
      Done
    </Button>
  );
  return (
    <Dialog
      persistent
      title={title}
      description={`Copy the ${label} now: it is not shown again.`}
      onClose={onClose}
      footer={done}
    >
      <CopyBox label={label} text={text} />
      <p className="text-muted">
        {children}
        {expiresAt && (
          <>
            {' '}
            It expires <RelativeTime time={expiresAt} />.
          </>
        )}
      </p>
    </Dialog>
  );
}
