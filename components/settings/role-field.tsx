import type { ReactNode } from 'react';
import { FormField } from '@/components/ui/form-field';
import { Select } from '@/components/ui/select';
import { ROLE_DESCRIPTIONS, ROLES, type Role } from '@/lib/model/access';

export function RoleField({ role, onChange }: { role: Role; onChange(role: Role): void }): ReactNode {
  return (
    <FormField label="Role" hint={`${ROLE_DESCRIPTIONS[role]}.`}>
      <Select value={role} onChange={onChange} options={ROLES} />
    </FormField>
  );
}
