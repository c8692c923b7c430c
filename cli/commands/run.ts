import { IndexloomError } from '@/lib/model/errors';
import { formatDuration } from '@/lib/model/format';
import { enabledEntries, entryName, type Pipeline } from '@/lib/model/pipeline';
import type { RunMode } from '@/lib/model/run';
import { commandContext } from '@/lib/services/context';
import { saveFile } from '@/lib/services/files/save-file';
import { runInForeground } from '@/worker/run-in-foreground';
import { chooseEntry } from '../choose';
import type { ExitStatus } from '../exit-status';
import { onInterrupt } from '../interrupted';
import { printProblems } from '../output/print-error';
import { printOutcome, readOutcome, statusOf } from '../output/run-outcome';
import { watchRun } from '../output/run-progress';
import { emitJson, say } from '../output/terminal';
import { withPipelineFile } from '../with-pipeline-file';
import { withStore } from '../with-store';

interface Options {
  mode: RunMode;
  index?: string;
  allowShrink?: boolean;
  changeConnections?: boolean;
  json?: boolean;
}

export function run(path: string, { mode, index, allowShrink, changeConnections, json }: Options): Promise<ExitStatus> {
  return withPipelineFile(path, (file) => {
    const options = { index: entryToRun(file.value.pipeline, index), allowShrink };
    return withStore('run', async (store) => {
      const context = commandContext(store);
      const { pipeline, connections, warnings } = await saveFile(context, file, { changeConnections });
      printProblems(warnings, path);
      for (const { name, sharedWith } of connections.filter(({ sharedWith }) => sharedWith.length > 0)) {
        say('warning', `The file changed the connection "${name}", which is also used by ${sharedWith.join(', ')}.`);
      }

      const watcher = watchRun(context);
      const { id } = await runInForeground({
        store,
        pipelineId: pipeline.id,
        mode,
        options,
        startedBy: context.actor.name,
        signal: onInterrupt(),
        onWait({ id }, limitMs) {
          const limit = formatDuration(limitMs);
          say('info', `Another process holds run ${id}. Waiting up to ${limit}, in case that process has died.`);
        },
        onRun(run) {
          say('info', `Run ${run.id}: ${mode} run of "${pipeline.name}", version ${run.version}`);
          watcher.start(run.id);
        },
      }).finally(watcher.stop);

      const outcome = await readOutcome(context, id);
      printOutcome(outcome, file, path);
      if (json) await emitJson(outcome);
      return statusOf(outcome);
    });
  });
}

function entryToRun(pipeline: Pipeline, index: string | undefined): string | undefined {
  if (pipeline.destinations.length === 0) {
    const remedy = 'Add one under "destinations", or print the documents with "indexloom preview --all".';
    throw new IndexloomError('invalid_usage', 'The pipeline has no destination to write to.', { remedy });
  }
  const entry = index === undefined ? undefined : chooseEntry(pipeline, index);
  if (entry ? entry.enabled !== false : enabledEntries(pipeline).length > 0) return entry && entryName(entry);
  const message = entry ? `The index "${entryName(entry)}" is disabled.` : 'Every index is disabled.';
  throw new IndexloomError('invalid_usage', message, { remedy: 'Remove "enabled: false".' });
}
