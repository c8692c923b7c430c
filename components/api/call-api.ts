import type { Endpoint, Reply } from '@/lib/model/api/endpoint';
import { requestApi, type Arguments } from '@/lib/model/api/request';
import { toReport } from '@/lib/model/errors';

export async function callApi<E extends Endpoint>(
  endpoint: E,
  values: Arguments<E>,
  signal?: AbortSignal,
): Promise<Reply<E>> {
  try {
    return await requestApi('', endpoint, values, { signal });
  } catch (error) {
    if (toReport(error).code === 'not_signed_in')
      location.assign(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
    throw error;
  }
}
