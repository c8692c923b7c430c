'use client';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { AddButton, IconButton } from '@/components/ui/button';
import { Switch } from '@/components/ui/checkbox';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import type { Setting } from '@/lib/model/definition/primitives';
import type { FieldSpec } from './connection-types';
import { SettingInput } from './setting-input';

export type FieldValue = Setting | Setting[] | { region: Setting } | number | boolean | undefined;

interface ConnectionFieldProps {
  spec: FieldSpec;
  value: FieldValue;
  onChange(value: FieldValue): void;
  /** Given while a stored secret stands behind this field. */
  onDiscardSecret?(): void;
}

export function ConnectionField({ spec, value, onChange, onDiscardSecret }: ConnectionFieldProps): ReactNode {
  const { label, control, placeholder, choices = [], initially = false } = spec;
  const hint = onDiscardSecret ? (
    <>
      {value && control !== 'secret' ? 'A password is stored with it.' : 'Stored, and kept unless you type another.'}{' '}
      <button type="button" className="link underline" onClick={onDiscardSecret}>
        Remove it
      </button>
    </>
  ) : (
    spec.hint
  );

  function input(): ReactNode {
    if (control === 'choice') {
      const options = [{ value: '', label: 'As the URL says, or prefer' }, ...choices];
      return <Select value={String(value ?? '')} onChange={onChange} options={options} />;
    }
    if (control === 'port') {
      return (
        <Input
          type="number"
          min={1}
          max={65_535}
          value={String(value ?? '')}
          onChange={(event) => onChange(event.target.valueAsNumber || undefined)}
          placeholder={placeholder}
          className="font-mono"
        />
      );
    }
    if (control === 'region') {
      return (
        <SettingInput
          label={label}
          placeholder={placeholder}
          value={(value as { region: Setting } | undefined)?.region}
          onChange={(region) => onChange(region === '' ? undefined : { region })}
        />
      );
    }
    const shown = onDiscardSecret && control === 'secret' ? '••••••••••••' : placeholder;
    return (
      <SettingInput label={label} control={control} placeholder={shown} value={value as Setting} onChange={onChange} />
    );
  }

  if (control === 'switch') {
    const set = (checked: boolean): void => onChange(checked === initially ? undefined : checked);
    return <Switch label={label} hint={hint} checked={Boolean(value ?? initially)} onChange={set} />;
  }
  if (control === 'list') return <SettingList spec={spec} hint={hint} items={value as Setting[]} onChange={onChange} />;
  return (
    <FormField label={label} hint={hint}>
      {input()}
    </FormField>
  );
}

type SettingListProps = Pick<ConnectionFieldProps, 'spec' | 'onChange'> & { items?: Setting[]; hint: ReactNode };

function SettingList({ spec: { label, placeholder }, items = [''], hint, onChange }: SettingListProps): ReactNode {
  return (
    <div className="space-y-3">
      {items.map((item, position) => {
        const name = position === 0 ? label : `${label} ${position + 1}`;
        return (
          <FormField key={position} label={name} hint={position === items.length - 1 && hint}>
            <SettingInput
              label={name}
              placeholder={placeholder}
              value={item}
              onChange={(next) => onChange(items.with(position, next))}
            >
              {items.length > 1 && (
                <IconButton label={`Remove ${name}`} onClick={() => onChange(items.toSpliced(position, 1))}>
                  <X />
                </IconButton>
              )}
            </SettingInput>
          </FormField>
        );
      })}
      <AddButton onClick={() => onChange([...items, ''])}>Add a host to fail over to</AddButton>
    </div>
  );
}
