'use client';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import type { PipelineDialogProps } from '@/components/pipeline-actions/name-dialog';
import { Button } from '@/components/ui/button';
import { CopyBox } from '@/components/ui/copy-box';
import { Dialog } from '@/components/ui/dialog';
import { QueryState } from '@/components/ui/query-state';
import { exportFile } from '@/lib/model/api/files';
import { apiUrl } from '@/lib/model/api/request';

export function ExportDialog({ pipeline: { id, name }, onClose }: PipelineDialogProps): ReactNode {
  const file = useApiQuery(exportFile, { params: { id } }, { gcTime: 0 });
  return (
    <Dialog
      size="xl"
      title={`Export ${name}`}
      description="Each secret is replaced by the name of a variable, so the file is safe to keep in git."
      onClose={onClose}
      footer={
        <Button asChild variant="primary">
          <a href={apiUrl(exportFile, { params: { id } })} download>
            <Download /> Download
          </a>
        </Button>
      }
    >
      <QueryState query={file}>{(text) => <CopyBox label="the pipeline file" text={text} />}</QueryState>
    </Dialog>
  );
}
