'use client';
import type { UseMutationResult } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { toast } from 'sonner';
import { useApiMutation } from '@/components/api/hooks';
import { toastError } from '@/components/ui/toast-error';
import { retryRejections } from '@/lib/model/api/rejections';
import type { Arguments } from '@/lib/model/api/request';
import type { RunView } from '@/lib/model/api/runs';

export function useRetry(): UseMutationResult<RunView, Error, Arguments<typeof retryRejections>> {
  const router = useRouter();
  return useApiMutation(retryRejections, {
    onError: toastError,
    onSuccess: ({ id }) =>
      toast(`Retrying in run #${id}`, {
        description: 'A document leaves the list once it is written.',
        action: { label: 'Open', onClick: () => router.push(`/runs/${id}`) },
      }),
  });
}
