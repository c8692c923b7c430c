import { RUN_MODES } from '@/lib/model/runs/run';
import { commandContext } from '@/lib/services/context';
import { stopLive } from '@/lib/services/live/stop-live';
import { listLeftoverSlots } from '@/lib/services/monitoring/leftover-slots';
import { cancelRun } from '@/lib/services/runs/control-run';
import { findStream } from '@/lib/store/generations/streams';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import { EXIT, type ExitStatus } from '../exit-status';
import { say } from '../output/terminal';
import { pipelineOrFile } from '../pipeline-named';
import { withStore } from '../with-store';

export function stop(nameOrPath: string, { force }: { force?: boolean }): Promise<ExitStatus> {
  return withStore('stop', async (store) => {
    const { db } = store;
    const pipeline = await pipelineOrFile(db, nameOrPath);
    const stream = await findStream(db, pipeline.id);

    const found = await Promise.all(RUN_MODES.map((mode) => findUnfinishedRun(db, pipeline.id, mode)));
    const runs = found.filter((run) => run !== undefined);
    for (const { id, mode } of runs) {
      const { finishedAt, status } = await cancelRun(commandContext(store), id, force);
      say(
        'ok',
        finishedAt ? `Run ${id} (${mode}) is ${status}.` : `The worker of run ${id} (${mode}) is asked to end it.`,
      );
    }
    if (stream) {
      // A live run that failed has ended, and may still have left its slot.
      await stopLive(store, pipeline.id, { force });
      const left = (await listLeftoverSlots(commandContext(store))).filter(
        ({ slot, pipelineName }) => slot === stream.slot || pipelineName === pipeline.name,
      );
      for (const { slot, address, obstacle, sql } of left) {
        const why = obstacle ?? 'Another install may be using it.';
        say(
          'warning',
          `The slot ${slot} is still in ${address ?? 'the source'}, where it holds WAL.`,
          why,
          `To drop it: ${sql}`,
        );
      }
      if (left.length === 0) say('ok', `The slot ${stream.slot} is released.`);
    } else if (runs.length === 0) say('info', `"${pipeline.name}" has no unfinished run and no slot.`);
    return EXIT.success;
  });
}
