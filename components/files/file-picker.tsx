'use client';
import { Upload } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { toast } from 'sonner';
import { Button } from '@/components/ui/button';
import { LIMITS } from '@/lib/model/definition/limits';
import { toReport } from '@/lib/model/errors';
import { decodeText } from '@/lib/model/file/decode-text';
import type { ForeignFile } from '@/lib/model/import/conversion';

interface FilePickerProps {
  accept: string;
  multiple?: boolean;
  onPick(files: ForeignFile[]): void;
}

export function FilePicker({ accept, multiple, onPick }: FilePickerProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const label = multiple ? 'Choose files' : 'Choose a file';

  async function pick(files: File[]): Promise<void> {
    try {
      if (files.length > 0) onPick(await Promise.all(files.map(read)));
    } catch (error) {
      const { message, remedy } = toReport(error);
      toast.error(message, { description: remedy });
    }
  }

  return (
    <>
      <Button size="sm" onClick={() => input.current?.click()}>
        <Upload /> {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={multiple}
        onChange={({ target }) => {
          void pick([...(target.files ?? [])]);
          // So that the same file, once edited, can be chosen again.
          target.value = '';
        }}
      />
    </>
  );
}

async function read(file: File): Promise<ForeignFile> {
  const bytes = await file.slice(0, LIMITS.fileBytes + 1).arrayBuffer();
  return { name: file.name, text: decodeText(file.name, new Uint8Array(bytes)) };
}
