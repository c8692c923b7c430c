import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { FormField } from '@/components/ui/form-field';
import type { SettingProps } from './use-setting';

type LabelledProps = Omit<SettingProps, 'path'> & { error?: string; children: ReactNode };

export function Labelled({ label, hint, bare, error, className, children }: LabelledProps): ReactNode {
  return (
    <FormField label={label} hint={hint} error={error} className={cn(bare && 'relative [&>label]:sr-only', className)}>
      {children}
    </FormField>
  );
}
