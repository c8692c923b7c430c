import type { Connection, EngineType, ResolvedConnection } from '@/lib/model/connections/connection';
import { resolveConnection, resolveDestination } from '@/lib/model/connections/resolve';
import type { Destination } from '@/lib/model/definition/destination';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import type { Naming } from '@/lib/model/engines/index-targets';
import { IndexloomError, type Path, type Problem } from '@/lib/model/errors';
import { didYouMean } from '@/lib/model/file/nearest';
import { errorAt } from '@/lib/model/problem';
import { validatePipeline } from '@/lib/model/validation/validate-pipeline';

/** By name, and as written: a reference is read only when its connection is used. */
export type Connections = ReadonlyMap<string, Connection>;

export function connectionNames({ source, destinations }: Pipeline): string[] {
  return [source, ...destinations.map(({ connection }) => connection)];
}

/** The offline rules with each connection's type known, and an error for each of `needed` that does not exist. */
export function validateWith(
  pipeline: Pipeline,
  connections: Connections,
  needed = connectionNames(pipeline),
): Problem[] {
  const unknown = connectionNames(pipeline).flatMap((name, position) => {
    if (connections.has(name) || !needed.includes(name)) return [];
    const path: Path = position === 0 ? ['source'] : ['destinations', position - 1, 'connection'];
    const remedy = didYouMean(name, [...connections.keys()]) ?? 'Declare it under "connections", or add it in the app.';
    return [errorAt(path, 'unknown_connection', `There is no connection called "${name}"`, remedy)];
  });
  const types = new Map([...connections].map(([name, { type }]) => [name, type]));
  return [...unknown, ...validatePipeline(pipeline, types)];
}

export function resolveSource({ source }: Pick<Pipeline, 'source'>, connections: Connections): ResolvedConnection {
  const connection = connections.get(source);
  if (connection && connection.type !== 'stdout') return resolveConnection(source, connection, process.env);
  throw new IndexloomError('unknown_connection', `There is no source's connection called "${source}"`);
}

export function engineConnection(
  { connection: name }: Destination,
  connections: Connections,
): Exclude<Connection, { type: 'postgres' }> {
  const connection = connections.get(name);
  if (connection && connection.type !== 'postgres') return connection;
  throw new IndexloomError('unknown_connection', `There is no engine's connection called "${name}"`);
}

export function resolveEngine(destination: Destination, connections: Connections): ResolvedConnection<EngineType> {
  return resolveConnection(destination.connection, engineConnection(destination, connections), process.env);
}

export function namingOf(pipeline: Pipeline, destination: Destination, connections: Connections): Naming {
  const prefix = resolveDestination(destination, process.env).indexPrefix ?? pipeline.source;
  return { type: engineConnection(destination, connections).type, prefix };
}

export function assertPostgres(connection: ResolvedConnection): ResolvedConnection<'postgres'> {
  if (connection.type === 'postgres') return connection;
  const message = `"${connection.name}" is a ${connection.type} connection, so it has no tables and takes no SQL.`;
  throw new IndexloomError('wrong_connection_type', message, { remedy: 'Choose a PostgreSQL connection.' });
}
