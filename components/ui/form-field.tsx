'use client';
import { createContext, useContext, useId, type ReactNode } from 'react';
import { cn } from './cn';

interface ControlProps {
  id?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: true;
}

const FieldContext = createContext<ControlProps>({});

/** What ties a control to the label, hint and error of the field around it. */
export function useFieldControl(): ControlProps {
  return useContext(FieldContext);
}

interface FormFieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  /** In a row of controls: the label is read out but not shown. */
  bare?: boolean;
  className?: string;
  /** One `Input`, `Textarea` or `Select`, at any depth. */
  children: ReactNode;
}

export function FormField({ label, hint, error, bare, className, children }: FormFieldProps): ReactNode {
  const id = useId();
  const note = error || hint;
  const control: ControlProps = {
    id,
    'aria-describedby': note ? `${id}-note` : undefined,
    'aria-invalid': error ? true : undefined,
  };
  return (
    <div className={cn('flex min-w-0 flex-col gap-1.5', bare && 'relative [&>label]:sr-only', className)}>
      <label htmlFor={id} className="text-xs font-medium">
        {label}
      </label>
      <FieldContext value={control}>{children}</FieldContext>
      {note && (
        <p id={`${id}-note`} className={cn('text-xs', error ? 'text-danger' : 'text-muted')}>
          {note}
        </p>
      )}
    </div>
  );
}
