import { assertCanListen, type WebOptions } from '../address';
import { onInterrupt } from '../interrupted';
import { supervise, type Child } from '../supervise';

export async function start(options: WebOptions): Promise<void> {
  await assertCanListen(options);
  const stop = onInterrupt();
  stop.addEventListener('abort', () => console.error('\nStopping. Press Ctrl-C again to stop at once.'));
  const { withStore } = await import('../with-store');
  const { addSample } = await import('../add-sample');
  await withStore('start', async (store, { url, secret, localHome }) => {
    if (localHome) {
      console.error(`Local data is in ${localHome}`);
      await addSample(store, localHome, url);
    }
    const { host, port, dev } = options;
    const children: Child[] = [
      { args: ['web', '--host', host, '--port', String(port), ...(dev ? ['--dev'] : [])] },
      { args: ['worker'], nodeOptions: dev ? ['--watch', '--watch-preserve-output'] : [] },
    ];
    await supervise(children, { ...process.env, INDEXLOOM_DATABASE_URL: url, INDEXLOOM_SECRET: secret }, stop);
  });
}
