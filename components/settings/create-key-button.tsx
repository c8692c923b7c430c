'use client';
import { useState, type ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { AddButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { createKey, type NewKey } from '@/lib/model/api/access';
import { RoleField } from './role-field';
import { ShownOnce } from './shown-once';

const LIFETIMES = [
  { value: '', label: 'Never' },
  ...['7', '30', '90', '365'].map((days) => ({ value: days, label: `In ${days} days` })),
];

export function CreateKeyButton(): ReactNode {
  const [wanted, setWanted] = useState<NewKey>();
  const create = useApiMutation(createKey);
  const key = wanted ? undefined : create.data;
  return (
    <>
      <AddButton onClick={() => setWanted({ name: '', role: 'viewer' })}>New key</AddButton>
      {wanted && (
        <ConfirmDialog
          title="New API key"
          confirmLabel="Create key"
          onConfirm={() => create.mutateAsync({ body: wanted })}
          onClose={() => setWanted(undefined)}
        >
          <FormField label="Name" hint="Runs, versions and the audit log show it.">
            <Input
              required
              placeholder="deploy"
              value={wanted.name}
              onChange={(event) => setWanted({ ...wanted, name: event.target.value })}
            />
          </FormField>
          <RoleField role={wanted.role} onChange={(role) => setWanted({ ...wanted, role })} />
          <FormField label="Expires">
            <Select
              value={String(wanted.expiresInDays ?? '')}
              options={LIFETIMES}
              onChange={(days) => setWanted({ ...wanted, expiresInDays: Number(days) || undefined })}
            />
          </FormField>
        </ConfirmDialog>
      )}
      {key && (
        <ShownOnce
          title={`API key ${key.name}`}
          label="key"
          text={key.key}
          expiresAt={key.expiresAt}
          onClose={create.reset}
        >
          Send it in the header <code className="font-mono text-xs">Authorization: Bearer KEY</code>.
        </ShownOnce>
      )}
    </>
  );
}
