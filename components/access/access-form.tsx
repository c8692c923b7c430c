'use client';
import { useSyncExternalStore, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { ErrorNotice } from '@/components/ui/error-notice';

interface AccessFormProps {
  title: string;
  description?: ReactNode;
  submitLabel: string;
  /** Whether another way in comes first, and has the primary button. */
  isSecondary?: boolean;
  request: { error: Error | null; isPending: boolean; isSuccess: boolean };
  onSubmit(value: (name: string) => string): void;
  children: ReactNode;
}

/** Values are read on submit, so that what a password manager fills in before hydration counts. */
export function AccessForm({
  title,
  description,
  submitLabel,
  isSecondary,
  request,
  onSubmit,
  children,
}: AccessFormProps): ReactNode {
  return (
    <form
      // Should it be sent before its script has loaded, the password must not land in the URL.
      method="post"
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSubmit((name) => String(data.get(name)));
      }}
    >
      <div className="space-y-1">
        <h1 className="text-base font-semibold">{title}</h1>
        {description && <p className="text-muted">{description}</p>}
      </div>
      {children}
      {request.error && <ErrorNotice error={request.error} />}
      <Button
        type="submit"
        variant={isSecondary ? 'secondary' : 'primary'}
        className="w-full"
        loading={request.isPending || request.isSuccess}
        disabled={!useHydrated()}
      >
        {submitLabel}
      </Button>
    </form>
  );
}

function useHydrated(): boolean {
  return useSyncExternalStore(
    () => () => undefined,
    () => true,
    () => false,
  );
}
