'use client';
import { useMutation, useQueryClient, type UseMutationResult } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { callApi } from '@/components/api/call-api';
import { toastError } from '@/components/ui/toast-error';
import { applyVersion, rebuildIndex, resumeRun, startRun, type RunRequest, type RunView } from '@/lib/model/api/runs';

type Launch<Request> = UseMutationResult<RunView, Error, Request>;

/** Sends a request that sets a run going, then opens that run, unless the user has gone elsewhere meanwhile. */
function useLaunch<Request>(send: (request: Request) => Promise<RunView>): Launch<Request> {
  const router = useRouter();
  const client = useQueryClient();
  return useMutation<RunView, Error, Request, string>({
    mutationFn: send,
    onMutate: () => location.pathname,
    onError: toastError,
    onSuccess(run, _, askedFrom) {
      void client.invalidateQueries({ queryKey: ['GET'] });
      if (location.pathname === askedFrom) router.push(`/runs/${run.id}`);
    },
  });
}

export function useStartRun(): Launch<RunRequest & { pipelineId: string }> {
  return useLaunch(({ pipelineId: id, ...body }) => callApi(startRun, { params: { id }, body }));
}

export function useRebuild(): Launch<{ pipelineId: string; index?: string }> {
  return useLaunch(({ pipelineId: id, ...body }) => callApi(rebuildIndex, { params: { id }, body }));
}

export function useResumeRun(): Launch<{ id: number; allowShrink?: boolean }> {
  return useLaunch(({ id, ...body }) => callApi(resumeRun, { params: { id }, body }));
}

export function useApplyVersion(): Launch<{ id: number; allowShrink?: boolean; version?: number }> {
  return useLaunch(({ id, ...body }) => callApi(applyVersion, { params: { id }, body }));
}
