import type { Command } from 'commander';
import { startWorker } from '@/worker/start-worker';
import { untilInterrupted } from '../interrupted';
import { withStore } from '../with-store';

export function registerWorker(program: Command): void {
  program
    .command('worker')
    .description('Work on runs; start any number, on any number of machines')
    .action(() =>
      withStore('worker', async (store) => {
        const interrupted = untilInterrupted();
        const worker = await startWorker({ store });
        await interrupted;
        await worker.stop();
      }),
    );
}
