import { once } from 'node:events';
import { createServer } from 'node:http';
import { PACKAGE_ROOT } from '@/lib/local/package-root';
import { TIMINGS } from '@/lib/model/runs/timings';
import { assertCanListen, browserUrl, type WebOptions } from '../address';
import { onInterrupt } from '../interrupted';

/** Requests in progress get this long to finish. An event stream never would. */
const DRAIN_MS = 3_000;

export async function web(options: WebOptions): Promise<void> {
  await assertCanListen(options);
  const { withStore } = await import('../with-store');
  const { createSetupLink } = await import('@/lib/services/access/links');
  await withStore('web', async (store, { url, secret }) => {
    Object.assign(process.env, {
      INDEXLOOM_DATABASE_URL: url,
      INDEXLOOM_SECRET: secret,
      NODE_ENV: options.dev ? 'development' : 'production',
      NEXT_TELEMETRY_DISABLED: '1',
    });
    const stopServing = await serve(options);
    const setupPath = await createSetupLink(store);
    const address = browserUrl(options);
    console.log(`\nIndexloom is running at ${address}`);
    if (setupPath) console.log(`\nCreate the first admin with this one-time link:\n${address}${setupPath}\n`);
    const { standInForWorkers } = await import('@/worker/chores');
    await standInForWorkers({ store, env: process.env, stopping: onInterrupt(), timings: TIMINGS });
    await stopServing();
  });
  // The routes hold a pool of their own, which nothing outside Next can close.
  process.exit();
}

async function serve({ host, port, dev = false }: WebOptions): Promise<() => Promise<void>> {
  // Imported late: it is large, and it reads NODE_ENV as it loads.
  const { default: next } = await import('next');
  const app = next({ dir: PACKAGE_ROOT, hostname: host, port, dev });
  await app.prepare();
  const handle = app.getRequestHandler();
  // Longer than a proxy's usual minute, so that the proxy is the one to close an idle connection.
  const server = createServer({ keepAliveTimeout: 75_000 }, (request, response) => void handle(request, response));
  await once(server.listen(port, host), 'listening');
  return async () => {
    await once(server.close(), 'close', { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => undefined);
  };
}
