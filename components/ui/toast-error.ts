import { toast } from 'sonner';
import { toReport } from '@/lib/model/errors';

/** For an action that has no place of its own to show a failure. */
export function toastError(error: unknown): void {
  const { message, remedy } = toReport(error);
  toast.error(message, { description: remedy, duration: 12_000 });
}
