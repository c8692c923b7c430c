import { eq } from 'drizzle-orm';
import { waitFor } from '@/lib/local/wait-for';
import { readTargets } from '@/lib/store/run-progress';
import { workers } from '@/lib/store/schema/runs';
import { withCleanUp } from './clean-up';
import { cachedShop } from './datasets';
import { startDiscardEndpoint } from './discard-endpoint';
import { count, medians, seconds, type Figure } from './figures';
import { catalogueRig, type Workbench } from './workbench';

const LIMIT_MS = 30_000;

/** Kills the holder of a load that two workers share. The time is to the end of the run, so it includes the rest of the work. */
export async function takeover(bench: Workbench): Promise<Figure[]> {
  const sourceUrl = await cachedShop(bench.serverUrl, bench.products);
  const { ms } = await medians(bench, () =>
    withCleanUp(async (defer) => {
      const { url, stop } = await startDiscardEndpoint();
      defer(stop);
      const rig = await catalogueRig(bench, { sourceUrl, search: { type: 'opensearch', url } }, defer);
      const { db } = rig.store;
      await Promise.all([rig.startWorker(), rig.startWorker()]);
      const run = await rig.waitForRun(await rig.startRun('full'), ({ phase }) => phase === 'loading');
      const written = async (): Promise<number | undefined> => (await readTargets(db, run.id))[0]?.written;
      await waitFor(written, { what: 'a checkpoint' });
      const [holder] = await db
        .select()
        .from(workers)
        .where(eq(workers.id, run.workerId ?? ''));
      await rig.workers.find(({ child }) => child.pid === holder?.pid)?.stop('SIGKILL');
      const killedAt = Date.now();
      const { attempt, finishedAt } = await rig.waitForRun(run, ({ status }) => status === 'succeeded');
      if (attempt !== 2 || (await written()) !== bench.products)
        throw new Error(`It wrote ${await written()} documents in ${attempt} attempts.`);
      return { ms: Number(finishedAt) - killedAt };
    }),
  );
  return [
    {
      work: `\`kill -9\` in a load of ${count(bench.products)} documents, until another worker has finished it`,
      measured: seconds(ms),
      target: `taken over within ${LIMIT_MS / 1000} s`,
      met: ms <= LIMIT_MS,
    },
  ];
}
