import { union } from 'es-toolkit';
import type { Applied } from '@/lib/model/api/files';
import { describeChange, entriesToRebuild, pipelineChanges } from '@/lib/model/definition/changes';
import { entryName, type Pipeline } from '@/lib/model/definition/pipeline';
import { shownVariables } from '@/lib/model/definition/references';
import { enabledEntries } from '@/lib/model/definition/variants';
import { secretsOfEntry } from '@/lib/model/engines/option-secrets';
import { mayRebuild } from '@/lib/model/engines/work';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import { listConsequences } from '@/lib/model/file/describe-applied';
import type { ValidFile } from '@/lib/model/file/parse';
import { printPipeline } from '@/lib/model/file/print';
import { variablesIn } from '@/lib/model/file/secret-references';
import { listConnections, type StoredConnection } from '@/lib/store/connections/connections';
import { waitForLock } from '@/lib/store/monitoring/try-lock';
import { findPipeline, loadVersion } from '@/lib/store/pipelines/pipelines';
import { atomically, requireRole, type Context } from '../context';
import { savePipeline } from '../pipelines/manage-pipelines';
import { costsOf } from '../releases/costs';
import { applyConnection } from './apply-connection';
import { connectionNames, validateWith } from './connections';

export type SavedFile = Omit<Applied, 'dryRun' | 'findings'> & { pipeline: { id: string }; definition: Pipeline };

/** Saves all of a file or none of it. Connections and the pipeline are matched by name. */
export function saveFile(
  caller: Context,
  { value: file, locate }: ValidFile,
  { changeConnections = false, baseVersion }: { changeConnections?: boolean; baseVersion?: number } = {},
): Promise<SavedFile> {
  requireRole(caller, 'editor');
  return atomically(caller, async (context) => {
    const { db } = context.store;
    // Two files that bring the same new connection would otherwise both try to create it.
    await waitForLock(db, 'apply');
    const declared = Object.entries(file.connections ?? {});
    const stored = (await listConnections(db)).map(({ name, settings }) => [name, settings] as const);
    const problems = locate(validateWith(file.pipeline, new Map([...stored, ...declared])));
    assertNoErrors(problems, 'invalid_file');

    const connections = [];
    for (const [name, connection] of declared) {
      connections.push(
        await applyConnection(context, { name, declared: connection, pipelineName: file.pipeline.name }),
      );
    }
    if (!changeConnections) assertNoConsequences(listConsequences({ connections }));
    const existing = await findPipeline(db, file.pipeline.name);
    if (existing && baseVersion !== undefined && existing.version !== baseVersion) {
      const message = `Version ${existing.version} of "${existing.name}" has been saved meanwhile, so nothing was applied.`;
      throw new IndexloomError('version_conflict', message, {
        remedy: 'Look at what the file changes now, then apply it.',
      });
    }
    const before = existing && (await loadVersion(db, existing.id)).definition;
    // The saved definition, unlike the file's, holds no secret.
    const { id, version, changed, definition, scheduleChanges } = await savePipeline(context, {
      id: existing?.id,
      definition: file.pipeline,
      note: 'From a file',
    });

    const moved = connections.some(({ name, moved }) => moved && connectionNames(definition).includes(name));
    const changes = before ? pipelineChanges(before, definition) : [];
    const costs = (await costsOf(db, id, definition, new Map([...stored, ...declared]))).map((cost) =>
      moved ? { ...cost, work: 'rebuild' as const } : cost,
    );
    const edited = before && !moved ? entriesToRebuild(before, definition) : enabledEntries(definition).map(entryName);
    const isSpared = (entry: string): boolean => {
      const own = costs.filter(({ entries }) => entries.includes(entry));
      return own.length > 0 && !own.some(({ work }) => mayRebuild(work));
    };
    return {
      definition,
      costs,
      pipeline: { id, name: definition.name, version, action: !existing ? 'create' : changed ? 'update' : 'none' },
      connections: connections.map(({ moved, ...change }) => change),
      changes: [
        ...changes.map((change) => ({
          change: change.change,
          text: change.key === undefined ? change.subject : describeChange(change),
        })),
        ...scheduleChanges,
      ],
      before: before ? printPipeline(before) : '',
      after: printPipeline(definition),
      rebuilds: edited.filter((entry) => !isSpared(entry)),
      unsetVariables: unsetVariables(definition, await listConnections(db)),
      warnings: problems,
    };
  });
}

export function assertNoConsequences(consequences: string[]): void {
  if (consequences.length === 0) return;
  throw new IndexloomError('connection_conflict', `${consequences.join(' ')} Nothing was saved.`, {
    remedy:
      'If you mean another server, give its connection another name in this file. ' +
      'To go ahead all the same, add --change-connections (in the API, "changeConnections": true).',
  });
}

function unsetVariables(pipeline: Pipeline, rows: StoredConnection[]): string[] {
  const used = rows.filter(({ name }) => connectionNames(pipeline).includes(name)).map(({ settings }) => settings);
  const options = pipeline.indexes.flatMap(secretsOfEntry).map(({ value }) => value);
  return union(variablesIn([used, options]), shownVariables(pipeline)).filter(
    (name) => !Object.hasOwn(process.env, name),
  );
}
