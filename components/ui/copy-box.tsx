'use client';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { IconButton } from './button';

interface CopyProps {
  text: string;
  /** What the text is, such as "SQL". */
  label: string;
}

export function CopyButton({ text, label, className }: CopyProps & { className?: string }): ReactNode {
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      toast.success(`Copied ${label}`);
    } catch {
      toast.error('The browser did not allow copying. Select the text and copy it by hand.');
    }
  }
  return (
    <IconButton label={`Copy ${label}`} size="sm" className={className} onClick={() => void copy()}>
      <Copy />
    </IconButton>
  );
}

export function CopyBox({ text, label }: CopyProps): ReactNode {
  return (
    <div className="flex min-w-0 items-start rounded-md border bg-canvas">
      <pre
        tabIndex={0}
        className="max-h-96 min-w-0 flex-1 overflow-auto px-3 py-2 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        {text}
      </pre>
      <CopyButton text={text} label={label} className="m-1" />
    </div>
  );
}
