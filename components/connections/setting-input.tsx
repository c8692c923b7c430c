'use client';
import { Braces } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { Input, Textarea } from '@/components/ui/input';
import type { Setting } from '@/lib/model/definition/primitives';

interface SettingInputProps {
  /** What the setting is called, for the button's name. */
  label: string;
  value: Setting | undefined;
  onChange(value: Setting): void;
  control?: string;
  placeholder?: string;
  children?: ReactNode;
}

/** A literal, or the name of the environment variable that holds it. */
export function SettingInput({
  label,
  value = '',
  onChange,
  control,
  placeholder,
  children,
}: SettingInputProps): ReactNode {
  const isReference = typeof value === 'object';
  const Literal = control === 'pem' ? Textarea : Input;
  return (
    <div className="flex items-start gap-1">
      {isReference ? (
        <div className="relative min-w-0 flex-1 font-mono">
          <span className="pointer-events-none absolute top-1.5 left-2.5 text-accent">$</span>
          <Input
            value={value.env}
            onChange={(event) => onChange({ env: event.target.value })}
            placeholder="VARIABLE_NAME"
            required
            className="pl-6"
          />
        </div>
      ) : (
        <Literal
          value={value}
          onChange={(event) => onChange(event.target.value)}
          placeholder={placeholder}
          autoComplete={control === 'secret' ? 'new-password' : 'off'}
          {...(control === 'secret' && { type: 'password' })}
          className="min-w-0 flex-1 font-mono"
        />
      )}
      <IconButton
        label={`Read ${label} from an environment variable`}
        aria-pressed={isReference}
        className="aria-pressed:bg-accent-soft aria-pressed:text-accent"
        onClick={() => onChange(isReference ? '' : { env: '' })}
      >
        <Braces />
      </IconButton>
      {children}
    </div>
  );
}
