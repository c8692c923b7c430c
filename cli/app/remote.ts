import { setTimeout as sleep } from 'node:timers/promises';
import { API_ROOT } from '@/lib/model/api/endpoint';
import { requestApi } from '@/lib/model/api/request';
import { IndexloomError, PassingError, toReport } from '@/lib/model/errors';
import type { App } from './app';

const READ_TIMEOUT_MS = 30_000;
/** Such as a comparison of every row. */
const WORK_TIMEOUT_MS = 5 * 60_000;
/** A command that waits must outlast a restart of the server. */
const OUTAGE_MS = 60_000;

export function remoteApp(server: string): App {
  const origin = originOf(server);
  const key = process.env.INDEXLOOM_API_KEY?.trim() ?? '';
  if (!/^[!-~]+$/.test(key))
    throw usage('--server needs an API key in INDEXLOOM_API_KEY.', 'An admin makes one under Settings.');

  let answered = false;
  return {
    async call(endpoint, values) {
      const reads = endpoint.method === 'GET';
      for (const since = Date.now(); ; await sleep(1000)) {
        try {
          const signal = AbortSignal.timeout(reads ? READ_TIMEOUT_MS : WORK_TIMEOUT_MS);
          // A redirect could take the key elsewhere.
          const reply = await requestApi(origin, endpoint, values, {
            headers: { authorization: `Bearer ${key}` },
            redirect: 'manual',
            signal,
          });
          answered = true;
          return reply;
        } catch (error) {
          const isOutage = error instanceof PassingError || toReport(error).code === 'store_unavailable';
          if (!(reads && answered && isOutage) || Date.now() - since > OUTAGE_MS) throw error;
        }
      }
    },
  };
}

function originOf(server: string): string {
  const url = URL.canParse(server.trim()) ? new URL(server.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw usage(
      '--server must be the address of the dashboard, with no user or password.',
      'For example: https://indexloom.example.com',
    );
  return url.origin + url.pathname.replace(/\/+$/, '').replace(new RegExp(`${API_ROOT}$`), '');
}

function usage(message: string, remedy: string): IndexloomError {
  return new IndexloomError('invalid_usage', message, { remedy });
}
