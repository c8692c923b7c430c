import { eq } from 'drizzle-orm';
import { waitFor } from '@/lib/local/wait-for';
import { readTargets } from '@/lib/store/runs/progress';
import { workers } from '@/lib/store/schema/runs';
import { withCleanUp } from './clean-up';
import { cachedShop } from './datasets';
import { dropOpenSearchIndexes } from './engine-client';
import { medians, seconds, timeMs, type Figure } from './figures';
import { catalogueRig, type Workbench } from './workbench';

const LIMIT_MS = 30_000;

/** Kills the holder of a load that two workers share, and checks that the counts still add up at the end. */
export async function takeover(bench: Workbench): Promise<Figure[]> {
  const [sourceUrl, engine] = await Promise.all([cachedShop(bench.serverUrl, bench.products), bench.startOpenSearch()]);
  const { ms } = await medians(bench, () =>
    withCleanUp(async (defer) => {
      const rig = await catalogueRig(bench, { sourceUrl, search: { type: 'opensearch', url: engine.url } }, defer);
      defer(() => dropOpenSearchIndexes(engine, rig.index));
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
      const ms = await timeMs(() => rig.waitForRun(run, ({ attempt }) => attempt === 2));
      await rig.waitForRun(run, ({ status }) => status === 'succeeded');
      if ((await written()) !== bench.products) throw new Error(`It counted ${await written()} documents.`);
      return { ms };
    }),
  );
  return [
    {
      work: '`kill -9` during a load, until another worker holds the run',
      measured: seconds(ms),
      target: `within ${LIMIT_MS / 1000} s`,
      met: ms <= LIMIT_MS,
    },
  ];
}
