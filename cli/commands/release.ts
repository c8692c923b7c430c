import { intersection, pick } from 'es-toolkit';
import { discardRelease, promoteRelease, rollBack } from '@/lib/model/api/releases';
import { withApp, type AppOptions } from '../app/app';
import { awaitRollout } from '../await-rollout';
import { EXIT, type ExitStatus } from '../exit-status';
import { onInterrupt } from '../interrupted';
import { say } from '../output/terminal';
import { pipelineNamed } from '../pipeline-named';

interface Options extends AppOptions {
  index?: string;
  to?: number;
}

export function promote(nameOrPath: string, options: Options): Promise<ExitStatus> {
  return serve(promoteRelease, nameOrPath, options);
}

export function rollback(nameOrPath: string, options: Options): Promise<ExitStatus> {
  return serve(rollBack, nameOrPath, options);
}

export function discard(nameOrPath: string, { index, ...options }: Options): Promise<void> {
  return withApp('discard', options, async (app) => {
    const params = await pipelineNamed(app, nameOrPath, { orFile: true });
    for (const dropped of (await app.call(discardRelease, { params, body: { index } })).items) {
      const what = dropped.kind === 'held' ? 'held release' : 'previous index';
      say('ok', `Dropped the ${what} of ${dropped.index} in ${dropped.destination}: version ${dropped.version}.`);
    }
  });
}

/** Makes the request, and sees it carried out: in this process, or by a worker. */
function serve(
  endpoint: typeof promoteRelease | typeof rollBack,
  nameOrPath: string,
  { index, to, ...options }: Options,
): Promise<ExitStatus> {
  return withApp('release', options, async (app) => {
    const params = await pipelineNamed(app, nameOrPath, { orFile: true });
    const { generationIds: ids, ...run } = await app.call(endpoint, { params, body: { index, version: to } });
    if (app.store && run.mode === 'release') {
      const { runInForeground } = await import('@/worker/run-in-foreground');
      await runInForeground({
        ...pick(run, ['mode', 'options', 'startedBy', 'pipelineId']),
        store: app.store,
        signal: onInterrupt(),
      });
    }

    const { rollout, obstacle } = await awaitRollout(
      app,
      run,
      ({ requested }) => intersection(requested, ids).length === 0,
    );
    const switched = rollout.serving.filter(
      ({ id, declined }) => ids.includes(id) && !declined && !rollout.requested.includes(id),
    );
    for (const { index, destination, version, passReason } of switched) {
      say('ok', `${index} in ${destination} now serves version ${version}.`);
      if (passReason) say('warning', passReason);
    }
    if (switched.length === ids.length) return EXIT.success;
    say(
      'error',
      `Not every index has been switched. ${obstacle?.message ?? `See the log of run ${run.id}.`}`,
      obstacle?.remedy,
    );
    return EXIT.failure;
  });
}
