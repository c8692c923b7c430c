'use client';
import { Check } from 'lucide-react';
import { Checkbox as RadixCheckbox, Switch as RadixSwitch } from 'radix-ui';
import { useId, type ReactNode } from 'react';
import { cn } from './cn';

interface ToggleProps {
  checked: boolean;
  onChange(checked: boolean): void;
  /** Without a label, give `aria-label`. */
  label?: ReactNode;
  hint?: ReactNode;
  disabled?: boolean;
  className?: string;
  'aria-label'?: string;
}

export function Checkbox({ onChange, label, hint, className, ...props }: ToggleProps): ReactNode {
  const id = useId();
  return (
    <Labelled id={id} label={label} hint={hint} className={className}>
      <RadixCheckbox.Root
        id={id}
        {...props}
        onCheckedChange={(checked) => onChange(checked === true)}
        className="grid size-4 place-items-center rounded border border-muted/70 bg-surface text-on-primary disabled:opacity-50 aria-checked:border-primary aria-checked:bg-primary"
      >
        <RadixCheckbox.Indicator>
          <Check className="size-3" strokeWidth={3} />
        </RadixCheckbox.Indicator>
      </RadixCheckbox.Root>
    </Labelled>
  );
}

export function Switch({ onChange, label, hint, className, ...props }: ToggleProps): ReactNode {
  const id = useId();
  return (
    <Labelled id={id} label={label} hint={hint} className={className}>
      <RadixSwitch.Root
        id={id}
        {...props}
        onCheckedChange={onChange}
        className="h-4 w-7 rounded-full bg-muted/60 p-0.5 disabled:opacity-50 aria-checked:bg-primary"
      >
        <RadixSwitch.Thumb className="block size-3 rounded-full bg-on-primary transition-transform data-[state=checked]:translate-x-3" />
      </RadixSwitch.Root>
    </Labelled>
  );
}

type LabelledProps = Pick<ToggleProps, 'label' | 'hint' | 'className'> & { id: string; children: ReactNode };

function Labelled({ id, label, hint, className, children }: LabelledProps): ReactNode {
  return (
    <span className={cn('flex items-start gap-2', className)}>
      <span className="relative flex h-5 shrink-0 items-center">{children}</span>
      {label && (
        <span className="min-w-0">
          <label htmlFor={id} className="cursor-pointer">
            {label}
          </label>
          {hint && <span className="block text-xs text-muted">{hint}</span>}
        </span>
      )}
    </span>
  );
}
