import type { Command } from 'commander';
import { untilInterrupted } from '../interrupted';

export function registerWorker(program: Command): void {
  program.command('worker').description('Work on runs; start any number, on any number of machines').action(worker);
}

async function worker(): Promise<void> {
  const interrupted = untilInterrupted();
  const { withStore } = await import('../with-store');
  const { startWorker } = await import('@/worker/start-worker');
  await withStore('worker', async (store) => {
    const started = await startWorker({ store });
    await interrupted;
    await started.stop();
  });
}
