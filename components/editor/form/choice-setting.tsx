import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import { FormField } from '@/components/ui/form-field';
import { Select, type SelectOption } from '@/components/ui/select';
import { useSetting, type SettingProps } from './use-setting';

interface ChoiceSettingProps<Value extends string> extends SettingProps {
  options: readonly (SelectOption<Value> | Value)[];
  /** The option that applies when the key is left out. Choosing it leaves the key out. */
  fallback?: Value;
  /** Offers to leave the key out, under these words. */
  unset?: string;
  onChange?(value: Value | undefined): void;
}

export function ChoiceSetting<Value extends string>(props: ChoiceSettingProps<Value>): ReactNode {
  const { path, options, fallback = '', unset, onChange, ...labelled } = props;
  const { value = fallback, set, className } = useSetting<Value>(path);
  return (
    <FormField {...labelled}>
      <Select<Value | ''>
        value={value}
        options={unset ? [{ value: '', label: unset }, ...options] : options}
        className={className}
        onChange={(next) => (onChange ?? set)(next === fallback ? undefined : (next as Value))}
      />
    </FormField>
  );
}

export function CheckSetting(props: SettingProps & { fallback?: boolean }): ReactNode {
  const { path, fallback = false, bare, ...labelled } = props;
  const { value = fallback, set } = useSetting<boolean>(path);
  return <Checkbox {...labelled} checked={value} onChange={(next) => set(next === fallback ? undefined : next)} />;
}
