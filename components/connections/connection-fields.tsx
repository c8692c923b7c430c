'use client';
import { groupBy } from 'es-toolkit';
import { Braces, ChevronRight, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { AddButton, IconButton } from '@/components/ui/button';
import { Switch } from '@/components/ui/checkbox';
import { cn } from '@/components/ui/cn';
import { FormField } from '@/components/ui/form-field';
import { Input, Textarea } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import type { ConnectionView } from '@/lib/model/api/connections';
import type { SecretKey } from '@/lib/model/connections/secrets';
import type { Setting } from '@/lib/model/definition/primitives';
import { FIELDS, type FieldSpec } from './connection-types';
import type { ConnectionDraft, FieldValue } from './use-connection-draft';

export function ConnectionFields({ draft, stored }: { draft: ConnectionDraft; stored?: ConnectionView }): ReactNode {
  const { type, values, kept, discardSecrets, change } = draft;
  const sections = groupBy<FieldSpec, string>(FIELDS[type], (spec) => spec.section ?? '');
  const saved = stored ? [...Object.keys(stored.settings), ...stored.secretKeys] : [];

  return Object.entries(sections).map(([section, specs]) => {
    const fields = (
      <div key={type} className="grid gap-3 sm:grid-cols-2">
        {specs.map(({ key, ...spec }) => (
          <div key={key} className={cn('min-w-0', !spec.half && 'sm:col-span-2')}>
            <ConnectionField
              spec={{ key, ...spec }}
              value={values[key]}
              onChange={(value) => change({ values: { ...values, [key]: value } })}
              onDiscardSecret={
                kept.includes(key) ? () => change({ discardSecrets: [...discardSecrets, key as SecretKey] }) : undefined
              }
            />
          </div>
        ))}
      </div>
    );
    if (!section) return fields;
    return (
      <details key={type + section} open={specs.some(({ key }) => saved.includes(key))} className="group">
        <summary className="flex w-fit cursor-pointer list-none items-center gap-1 rounded font-medium text-muted group-open:mb-3 hover:text-fg">
          <ChevronRight className="size-3.5 group-open:rotate-90" />
          {section}
        </summary>
        {fields}
      </details>
    );
  });
}

interface ConnectionFieldProps {
  spec: FieldSpec;
  value: FieldValue;
  onChange(value: FieldValue): void;
  /** Given while a stored secret stands behind this field. */
  onDiscardSecret?(): void;
}

function ConnectionField({ spec, value, onChange, onDiscardSecret }: ConnectionFieldProps): ReactNode {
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
function SettingInput({ label, value = '', onChange, control, placeholder, children }: SettingInputProps): ReactNode {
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
