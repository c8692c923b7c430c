import { untilInterrupted } from '../interrupted';

export async function worker(): Promise<void> {
  const interrupted = untilInterrupted();
  // Imported late, so that a signal that comes while they load is heard.
  const { withStore } = await import('../with-store');
  const { startWorker } = await import('@/worker/start-worker');
  await withStore('worker', async (store) => {
    const started = await startWorker({ store });
    await interrupted;
    await started.stop();
  });
}
