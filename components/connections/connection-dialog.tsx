'use client';
import { isEqual } from 'es-toolkit';
import { useCallback, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorNotice } from '@/components/ui/error-notice';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Select } from '@/components/ui/select';
import * as api from '@/lib/model/api/connections';
import type { ConnectionType } from '@/lib/model/connections/connection';
import { ConnectionFields } from './connection-fields';
import { CONNECTION_TYPES, typeLabel } from './connection-types';
import { TestSteps } from './test-steps';
import { useConnectionDraft } from './use-connection-draft';

const TYPE_OPTIONS = CONNECTION_TYPES.map((type) => ({
  value: type,
  label: typeLabel(type),
  hint: type === 'postgres' ? 'source' : 'destination',
}));

interface ConnectionDialogProps {
  type: ConnectionType;
  /** Without it, the dialog adds a connection. */
  stored?: api.ConnectionView;
  onSaved?(saved: api.ConnectionView): void;
  onClose(): void;
}

export function ConnectionDialog({ type, stored, onSaved, onClose }: ConnectionDialogProps): ReactNode {
  const draft = useConnectionDraft(type, stored);
  const { name, settings } = draft.edit;

  function onSuccess(saved: api.ConnectionView): void {
    toast.success(`Saved ${saved.name}`);
    onSaved?.(saved);
    onClose();
  }
  const create = useApiMutation(api.createConnection, { onSuccess });
  const update = useApiMutation(api.updateConnection, { onSuccess });
  const test = useApiMutation(api.testUnsavedConnection, { refresh: false });
  const save = stored ? update : create;
  const toTest = { ...draft.edit, id: stored?.id, name: name.trim() || 'new connection' };
  // A result stands only for the settings that it tested.
  const tested = isEqual({ ...test.variables?.body, name }, { ...toTest, name }) ? test : undefined;
  const failure = save.error ?? tested?.error;
  const reveal = useCallback((outcome: HTMLElement | null) => outcome?.scrollIntoView({ block: 'nearest' }), []);

  const footer = (
    <>
      <Button
        className="mr-auto"
        loading={test.isPending}
        onClick={() => {
          save.reset();
          test.mutate({ body: toTest });
        }}
      >
        Test connection
      </Button>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" loading={save.isPending}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog
      title={stored ? `Edit ${stored.name}` : 'Add a connection'}
      description="Secrets are stored encrypted. Use { } to read a value from an environment variable instead."
      onClose={onClose}
      footer={footer}
      onSubmit={() =>
        stored
          ? update.mutate({ params: { id: stored.id }, body: draft.edit })
          : create.mutate({ body: { name, settings } })
      }
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <FormField label="Type">
          <Select
            value={draft.type}
            options={TYPE_OPTIONS}
            disabled={stored !== undefined}
            onChange={(type) => draft.change({ type, values: {} })}
          />
        </FormField>
        <FormField label="Name">
          <Input
            value={name}
            onChange={(event) => draft.change({ name: event.target.value })}
            placeholder={draft.type === 'postgres' ? 'shop' : 'search'}
            autoComplete="off"
            required
          />
        </FormField>
      </div>
      {stored && stored.usedBy.length > 0 && name.trim() !== stored.name && (
        <Notice>The pipelines that use it get a new version with this name. Their indexes keep their names.</Notice>
      )}
      <ConnectionFields draft={draft} stored={stored} />
      {draft.losesSecrets && (
        <Notice tone="warning" title="The stored secrets will be discarded">
          <p>They are never sent to a new address. Enter the password or key again.</p>
        </Notice>
      )}
      {tested?.data && (
        <div ref={reveal}>
          <TestSteps test={tested.data} />
        </div>
      )}
      {failure && (
        <div ref={reveal}>
          <ErrorNotice error={failure} />
        </div>
      )}
    </Dialog>
  );
}
