import { setTimeout as sleep } from 'node:timers/promises';
import { pick } from 'es-toolkit';
import { commandContext, type Context } from '@/lib/services/context';
import { discardRelease, promoteRelease, rollBack, type Requested } from '@/lib/services/releases/control-release';
import { getRun } from '@/lib/services/runs/read-runs';
import { generationsOfPipeline } from '@/lib/store/generations/generations';
import { runInForeground } from '@/worker/run-in-foreground';
import { EXIT, type ExitStatus } from '../exit-status';
import { onInterrupt } from '../interrupted';
import { say } from '../output/terminal';
import { pipelineOrFile } from '../pipeline-named';
import { withStore } from '../with-store';

const POLL_MS = 100;
const PATIENCE_MS = 30_000;

interface Options {
  index?: string;
  to?: number;
}

export function promote(nameOrPath: string, { index }: Options): Promise<ExitStatus> {
  return serve(nameOrPath, (context, id) => promoteRelease(context, id, { index }));
}

export function rollback(nameOrPath: string, { index, to }: Options): Promise<ExitStatus> {
  return serve(nameOrPath, (context, id) => rollBack(context, id, { index, version: to }));
}

export function discard(nameOrPath: string, { index }: Options): Promise<ExitStatus> {
  return withStore('discard', async (store) => {
    const { id } = await pipelineOrFile(store.db, nameOrPath);
    for (const dropped of await discardRelease(commandContext(store), id, { index })) {
      const what = dropped.kind === 'held' ? 'held release' : 'previous index';
      say('ok', `Dropped the ${what} of ${dropped.index} in ${dropped.destination}: version ${dropped.version}.`);
    }
    return EXIT.success;
  });
}

/** Makes the request, and sees it carried out: in this process, or by the worker that holds live sync. */
function serve(
  nameOrPath: string,
  ask: (context: Context, pipelineId: string) => Promise<Requested>,
): Promise<ExitStatus> {
  return withStore('release', async (store) => {
    const context = commandContext(store);
    const { id: pipelineId } = await pipelineOrFile(store.db, nameOrPath);
    const { run, generationIds } = await ask(context, pipelineId);
    const signal = onInterrupt();
    if (run.mode === 'release')
      await runInForeground({ ...pick(run, ['mode', 'options', 'startedBy']), store, pipelineId, signal });

    for (const askedAt = Date.now(); ; await sleep(POLL_MS)) {
      const asked = (await generationsOfPipeline(store.db, pipelineId)).filter(({ id }) => generationIds.includes(id));
      const { finishedAt, unattended, error, status } = await getRun(context, run.id);
      const isOpen = asked.some(({ request }) => request);
      // A degraded run may still manage it, since a rollback needs no source.
      const isStuck = unattended || signal.aborted || (status === 'degraded' && Date.now() - askedAt > PATIENCE_MS);
      if (isOpen && !finishedAt && !isStuck) continue;
      const serving = asked.filter(({ state, request, declined }) => state === 'current' && !request && !declined);
      for (const { indexName, destination, version, passReason } of serving) {
        say('ok', `${indexName} in ${destination} now serves version ${version}.`);
        if (passReason) say('warning', passReason);
      }
      if (serving.length === generationIds.length) return EXIT.success;
      const later = isOpen && !finishedAt ? `Run ${run.id} will do it as soon as it can.` : undefined;
      say(
        'error',
        `Not every index has been switched. ${error?.message ?? (unattended ? 'No worker is alive.' : '')}`,
        later ?? error?.remedy,
      );
      return EXIT.failure;
    }
  });
}
