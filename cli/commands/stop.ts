import { stopPipeline } from '@/lib/model/api/runs';
import { withApp, type AppOptions } from '../app/app';
import { say } from '../output/terminal';
import { pipelineNamed } from '../pipeline-named';

export function stop(nameOrPath: string, { force, ...options }: AppOptions & { force?: boolean }): Promise<void> {
  return withApp('stop', options, async (app) => {
    const pipeline = await pipelineNamed(app, nameOrPath, { orFile: true });
    const { runs, slot, leftovers } = await app.call(stopPipeline, { params: pipeline, body: { force } });
    for (const { id, mode, finishedAt, status } of runs)
      say(
        'ok',
        finishedAt ? `Run ${id} (${mode}) is ${status}.` : `The worker of run ${id} (${mode}) is asked to end it.`,
      );
    for (const { slot, address, obstacle, sql } of leftovers) {
      const why = obstacle ?? 'Another install may be using it.';
      say(
        'warning',
        `The slot ${slot} is still in ${address ?? 'the source'}, where it holds WAL.`,
        why,
        `To drop it: ${sql}`,
      );
    }
    if (slot && leftovers.length === 0) say('ok', `The slot ${slot} is released.`);
    if (!slot && runs.length === 0) say('info', `"${pipeline.name}" has no unfinished run and no slot.`);
  });
}
