import { sql } from 'drizzle-orm';
import type { Applied } from '@/lib/model/api/files';
import { describeChange, entriesToRebuild, pipelineChanges } from '@/lib/model/changes';
import { assertNoErrors } from '@/lib/model/errors';
import type { ValidFile } from '@/lib/model/file/parse';
import { printPipeline } from '@/lib/model/file/print';
import { enabledEntries, entryName } from '@/lib/model/pipeline';
import { listConnections } from '@/lib/store/connections';
import { findPipeline, loadVersion } from '@/lib/store/pipelines';
import { atomically, requireRole, type Context } from '../context';
import { savePipeline } from '../pipelines/save-pipeline';
import { applyConnection } from './apply-connection';
import { connectionNames, validateWith } from './connections';

export type SavedFile = Omit<Applied, 'dryRun'> & { pipeline: { id: string } };

/** Saves all of a file or none of it. Connections and the pipeline are matched by name. */
export function saveFile(caller: Context, { value: file, locate }: ValidFile): Promise<SavedFile> {
  requireRole(caller, 'editor');
  const definition = file.pipeline;
  return atomically(caller, async (context) => {
    const { db } = context.store;
    // Two files that bring the same new connection would otherwise both try to create it.
    await db.execute(sql`select pg_advisory_xact_lock(hashtext('indexloom apply'))`);
    const declared = Object.entries(file.connections ?? {});
    const stored = (await listConnections(db)).map(({ name, settings }) => [name, settings] as const);
    const problems = locate(validateWith(definition, new Map([...stored, ...declared])));
    assertNoErrors(problems, 'invalid_file');

    const connections = [];
    for (const [name, connection] of declared) {
      connections.push(await applyConnection(context, { name, declared: connection, pipelineName: definition.name }));
    }
    const existing = await findPipeline(db, definition.name);
    const before = existing && (await loadVersion(db, existing.id)).definition;
    const { id, version, changed } = await savePipeline(context, { id: existing?.id, definition, note: 'From a file' });

    const moved = connections.some(({ name, moved }) => moved && connectionNames(definition).includes(name));
    const changes = before ? pipelineChanges(before, definition) : [];
    return {
      pipeline: { id, name: definition.name, version, action: !existing ? 'create' : changed ? 'update' : 'none' },
      connections: connections.map(({ moved, ...change }) => change),
      changes: changes.map((change) => ({
        change: change.change,
        text: change.key === undefined ? change.subject : describeChange(change),
      })),
      before: before ? printPipeline(before) : '',
      after: printPipeline(definition),
      rebuilds: before && !moved ? entriesToRebuild(before, definition) : enabledEntries(definition).map(entryName),
      warnings: problems,
    };
  });
}
