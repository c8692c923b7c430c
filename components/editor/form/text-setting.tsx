import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { FormField } from '@/components/ui/form-field';
import { Input, Textarea } from '@/components/ui/input';
import { NUMBER } from './typed-values';
import { useSetting, type SettingProps } from './use-setting';
import { useTyping, type TypingOptions } from './use-typing';

interface TextSettingProps extends SettingProps, TypingOptions {
  /** What applies while the box is empty. */
  placeholder?: string | number;
  rows?: number;
}

/** A box whose text waits may be in a section that starts folded. */
function unfold(box: HTMLElement | null): void {
  box?.closest('details')?.setAttribute('open', '');
}

export function TextSetting(props: TextSettingProps): ReactNode {
  const { path, notation, placeholder, whenEmpty, rows, apply, ...labelled } = props;
  const { className } = useSetting<unknown>(path);
  const { box, error } = useTyping(props);
  const Box = rows ? Textarea : Input;
  return (
    <FormField {...labelled} error={error}>
      <Box
        {...(rows && { rows })}
        {...box}
        ref={error ? unfold : undefined}
        placeholder={placeholder?.toString()}
        inputMode={notation === NUMBER ? 'decimal' : undefined}
        autoComplete="off"
        className={cn('font-mono text-xs', className)}
      />
    </FormField>
  );
}

export function NumberSetting(props: Omit<TextSettingProps, 'notation'>): ReactNode {
  return <TextSetting {...props} notation={NUMBER} />;
}
