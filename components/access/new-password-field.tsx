'use client';
import { Eye, EyeOff } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { MIN_PASSWORD_LENGTH } from '@/lib/model/access';

export function NewPasswordField({ label, ...input }: ComponentProps<'input'> & { label: string }): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <FormField label={label} hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}>
      <div className="relative">
        <Input
          type={shown ? 'text' : 'password'}
          autoComplete="new-password"
          required
          minLength={MIN_PASSWORD_LENGTH}
          className="pr-9"
          {...input}
        />
        <IconButton
          label={shown ? 'Hide' : 'Show'}
          size="sm"
          className="absolute top-0.5 right-0.5"
          onClick={() => setShown(!shown)}
        >
          {shown ? <EyeOff /> : <Eye />}
        </IconButton>
      </div>
    </FormField>
  );
}
