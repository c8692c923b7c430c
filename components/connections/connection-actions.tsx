'use client';
import { Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { Button, IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Dialog } from '@/components/ui/dialog';
import { ErrorNotice } from '@/components/ui/error-notice';
import { useCan } from '@/components/shell/use-actor';
import { deleteConnection, testConnection, type ConnectionView } from '@/lib/model/api/connections';
import { TestSteps } from './test-steps';

export function ConnectionActions({ connection, onEdit }: { connection: ConnectionView; onEdit(): void }): ReactNode {
  const { id, name, usedBy } = connection;
  const [deleting, setDeleting] = useState(false);
  const test = useApiMutation(testConnection, { refresh: false });
  const remove = useApiMutation(deleteConnection);
  const [isEditor, isAdmin] = [useCan('editor'), useCan('admin')];

  return (
    <div className="flex justify-end gap-1">
      {isEditor && (
        <Button
          size="sm"
          aria-label={`Test ${name}`}
          loading={test.isPending}
          onClick={() => test.mutate({ params: { id } })}
        >
          Test
        </Button>
      )}
      {isAdmin && (
        <>
          <IconButton size="sm" label={`Edit ${name}`} onClick={onEdit}>
            <Pencil />
          </IconButton>
          <IconButton size="sm" label={`Delete ${name}`} onClick={() => setDeleting(true)}>
            <Trash2 />
          </IconButton>
        </>
      )}
      {(test.data ?? test.error) && (
        <Dialog size="sm" title={`Test of ${name}`} onClose={test.reset}>
          {test.data ? <TestSteps test={test.data} /> : <ErrorNotice error={test.error} />}
        </Dialog>
      )}
      {deleting && usedBy.length > 0 && (
        <Dialog size="sm" title={`${name} is in use`} onClose={() => setDeleting(false)}>
          <p>
            It is used by {usedBy.map((pipeline) => pipeline.name).join(', ')}. Point those pipelines at another
            connection, or delete them first.
          </p>
        </Dialog>
      )}
      {deleting && usedBy.length === 0 && (
        <ConfirmDialog
          danger
          title={`Delete ${name}?`}
          confirmLabel="Delete connection"
          onConfirm={() => remove.mutateAsync({ params: { id } })}
          onClose={() => setDeleting(false)}
        >
          <p>
            Its settings and stored secrets are deleted from Indexloom. Nothing changes on the server that it points at.
          </p>
        </ConfirmDialog>
      )}
    </div>
  );
}
