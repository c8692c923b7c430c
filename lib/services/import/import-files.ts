import { omit, pick } from 'es-toolkit';
import type { Imported, ImportRequest } from '@/lib/model/api/files';
import type { PipelineFile } from '@/lib/model/definition/pipeline';
import { unusedName } from '@/lib/model/edits/fields';
import { IndexloomError } from '@/lib/model/errors';
import { printImport } from '@/lib/model/import/conversion';
import { requireRole, type Context } from '../context';
import { assertPostgres, connectionNames, engineConnection, resolveSource } from '../files/connections';
import { storedConnections } from '../files/stored-connections';
import { listPipelineNames } from '../pipelines/manage-pipelines';
import { convertFiles } from './convert-files';

/** Reads only stored connections, so that an editor cannot aim the server at an address of their own. */
export async function importFiles(
  context: Context,
  { source, destination, ...request }: ImportRequest,
): Promise<Imported> {
  requireRole(context, 'editor');
  const chosen = [source, destination].filter((name) => name !== undefined);
  const stored = await storedConnections(context.store, chosen);
  const type = destination && engineConnection({ connection: destination }, stored).type;
  if (type && request.engine && type !== request.engine) {
    throw new IndexloomError('invalid_request', `"${destination}" is of the type ${type}, and not ${request.engine}.`, {
      remedy: 'Leave "engine" out: a stored destination decides it.',
    });
  }
  const engine = type === 'elasticsearch' ? type : request.engine;
  const { file, notes } = await convertFiles(
    { ...request, engine },
    source ? assertPostgres(resolveSource({ source }, stored)) : undefined,
  );

  const { destinations } = file.pipeline;
  for (const { connection } of destination ? destinations.slice(1) : []) {
    notes.push({ kind: 'dropped', place: connection, message: `This destination, since ${destination} was chosen.` });
  }
  const names = (await listPipelineNames(context)).map(({ name }) => name);
  const pipeline: PipelineFile['pipeline'] = {
    ...file.pipeline,
    // Applying the file would replace a pipeline of its name, which only a name that was asked for may do.
    name: request.name ?? unusedName(file.pipeline.name, names),
    source: source ?? file.pipeline.source,
    destinations: destination ? [{ ...destinations[0], connection: destination }] : destinations,
  };
  const connections = omit(pick(file.connections ?? {}, connectionNames(pipeline)), chosen);
  return printImport(
    { version: 1, connections: Object.keys(connections).length > 0 ? connections : undefined, pipeline },
    notes,
  );
}
