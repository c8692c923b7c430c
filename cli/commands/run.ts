import type { Pipeline } from '@/lib/model/definition/pipeline';
import { hideSecrets, mapOptions } from '@/lib/model/engines/option-secrets';
import { IndexloomError } from '@/lib/model/errors';
import type { ValidFile } from '@/lib/model/file/parse';
import { formatDuration } from '@/lib/model/format';
import type { RunMode } from '@/lib/model/runs/run';
import { commandContext, type Context } from '@/lib/services/context';
import { findSaved } from '@/lib/services/files/apply-file';
import { validateWith, type Connections } from '@/lib/services/files/connections';
import { saveFile } from '@/lib/services/files/save-file';
import { assertSharedSourceStays, leadsElsewhere } from '@/lib/services/files/source-variables';
import { connectionsOfFile } from '@/lib/services/files/stored-connections';
import { withUnsavedPipeline } from '@/lib/store/pipelines/unsaved-pipelines';
import { runInForeground } from '@/worker/run-in-foreground';
import { chooseEntries } from '../choose';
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
    const { pipeline } = file.value;
    const options = { index: entryToRun(pipeline, index), allowShrink };
    return withStore('run', async (store) => {
      const context = commandContext(store);

      async function work(pipelineId: string, unsaved?: Connections): Promise<ExitStatus> {
        const watcher = watchRun(context);
        const { id } = await runInForeground({
          store,
          pipelineId,
          connections: unsaved,
          mode,
          options,
          startedBy: context.actor.name,
          signal: onInterrupt(),
          onWait({ id }, limitMs) {
            const limit = formatDuration(limitMs);
            say('info', `Another process holds run ${id}. Waiting up to ${limit}, in case that process has died.`);
          },
          onRun(run) {
            const version = unsaved ? 'as the file has it. Nothing is saved' : `version ${run.version}`;
            say('info', `Run ${run.id}: ${mode} run of "${pipeline.name}", ${version}`);
            watcher.start(run.id);
          },
        }).finally(watcher.stop);

        const outcome = { ...(await readOutcome(context, id)), pipelineName: pipeline.name };
        printOutcome(outcome, file, path);
        if (json) await emitJson(outcome);
        return statusOf(outcome);
      }

      if (mode !== 'verify') return work(await save(context, file, { path, changeConnections }));
      const savedId = await findSaved(context, file);
      const connections = await connectionsOfFile(store, file.value);
      printProblems(file.locate(validateWith(pipeline, connections)), path);
      // What another database holds says nothing of the saved pipeline's health.
      if (savedId && !(await leadsElsewhere(store, file.value))) return work(savedId);
      // Verify sends no mapping, so it needs none of the secrets in the options.
      const indexes = pipeline.indexes.map((entry) => mapOptions(entry, (own) => hideSecrets(own)));
      return withUnsavedPipeline(store.db, { ...pipeline, indexes }, (id) => work(id, connections));
    });
  });
}

async function save(
  context: Context,
  file: ValidFile,
  { path, changeConnections }: { path: string; changeConnections?: boolean },
): Promise<string> {
  if (!changeConnections) await assertSharedSourceStays(context.store, file.value);
  const { pipeline, connections, warnings } = await saveFile(context, file, { changeConnections });
  printProblems(warnings, path);
  for (const { name, sharedWith } of connections.filter(({ sharedWith }) => sharedWith.length > 0)) {
    say('warning', `The file changed the connection "${name}", which is also used by ${sharedWith.join(', ')}.`);
  }
  return pipeline.id;
}

function entryToRun(pipeline: Pipeline, index: string | undefined): string | undefined {
  if (pipeline.destinations.length === 0) {
    const remedy = 'Add one under "destinations", or print the documents with "indexloom preview --all".';
    throw new IndexloomError('invalid_usage', 'The pipeline has no destination to write to.', { remedy });
  }
  const chosen = index === undefined ? undefined : chooseEntries(pipeline, index);
  if ((chosen?.variants ?? pipeline.indexes).some(({ enabled }) => enabled !== false)) return chosen?.name;
  const message = chosen ? `The index "${chosen.name}" is disabled.` : 'Every index is disabled.';
  throw new IndexloomError('invalid_usage', message, { remedy: 'Remove "enabled: false".' });
}
