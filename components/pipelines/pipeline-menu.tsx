'use client';
import { Copy, Download, Ellipsis, History, Pencil, TextCursorInput, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { useState, type ReactNode } from 'react';
import { ExportDialog } from '@/components/files/export-dialog';
import { DeletePipelineDialog } from '@/components/pipeline-actions/delete-dialog';
import { DuplicatePipelineDialog, RenamePipelineDialog } from '@/components/pipeline-actions/name-dialog';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';

const DIALOGS = {
  rename: RenamePipelineDialog,
  duplicate: DuplicatePipelineDialog,
  export: ExportDialog,
  delete: DeletePipelineDialog,
};

export function PipelineMenu({ pipeline: { id, name } }: { pipeline: { id: string; name: string } }): ReactNode {
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const Dialog = open && DIALOGS[open];
  const trigger = (
    <Button variant="ghost" aria-label={`Actions for ${name}`} className="w-8 px-0">
      <Ellipsis />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} className="[&_a_svg]:text-muted">
        <MenuItem asChild>
          <Link href={`/pipelines/${id}/edit`}>
            <Pencil /> Edit the mapping
          </Link>
        </MenuItem>
        <MenuItem asChild>
          <Link href={`/pipelines/${id}/edit?history=true`}>
            <History /> Versions
          </Link>
        </MenuItem>
        <MenuItem icon={<TextCursorInput />} onSelect={() => setOpen('rename')}>
          Rename
        </MenuItem>
        <MenuItem icon={<Copy />} onSelect={() => setOpen('duplicate')}>
          Duplicate
        </MenuItem>
        <MenuItem icon={<Download />} onSelect={() => setOpen('export')}>
          Export
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger icon={<Trash2 />} onSelect={() => setOpen('delete')}>
          Delete
        </MenuItem>
      </Menu>
      {Dialog && <Dialog pipeline={{ id, name }} onClose={() => setOpen(undefined)} />}
    </>
  );
}
