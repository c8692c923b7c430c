import { and, eq, ne, type SQL } from 'drizzle-orm';
import { attempt, attemptAsync, uniq, uniqBy } from 'es-toolkit';
import { openWriter } from '@/lib/destinations/open-writer';
import { resolveConnection } from '@/lib/model/connections/resolve';
import { entryName, type Pipeline } from '@/lib/model/definition/pipeline';
import { enabledEntries, writtenAt } from '@/lib/model/definition/variants';
import { engineOf } from '@/lib/model/engines/engine-of';
import { indexName } from '@/lib/model/engines/index-targets';
import { ownedElsewhere } from '@/lib/model/engines/load-refusal';
import type { Path, Problem } from '@/lib/model/errors';
import { errorAt, warningAt } from '@/lib/model/problem';
import { findIndexOwner } from '@/lib/store/generations/index-owners';
import { pipelines, pipelineVersions } from '@/lib/store/schema/pipelines';
import type { Db } from '@/lib/store/store';
import { requireRole, type Context } from '../context';
import { namingOf, type Connections } from '../files/connections';
import { storedConnections } from '../files/stored-connections';
import { assertMayReference } from './assert-may-reference';

interface NamedIndex {
  address: string;
  indexName: string;
  /** The key that gives it that name. */
  path: Path;
}

/** Finds the indexes that another pipeline owns, or would take with its first run. It asks no source and no engine. */
export async function checkIndexNames(context: Context, id: string, definition: Pipeline): Promise<Problem[]> {
  requireRole(context, 'editor');
  await assertMayReference(context, definition);
  const { db } = context.store;
  const others = await newestDefinitions(db, ne(pipelines.id, id));
  const names = [definition, ...others].flatMap(({ destinations }) => destinations.map(({ connection }) => connection));
  const connections = await storedConnections(context.store, uniq(names));
  const addresses = await addressesOf(connections);
  const keyOf = (index: NamedIndex): string => `${index.address} ${index.indexName}`;
  const mapped = new Map(
    others.flatMap((other) => indexesOf(other, connections, addresses).map((index) => [keyOf(index), other.name])),
  );

  const problems: Problem[] = [];
  for (const index of indexesOf(definition, connections, addresses)) {
    const owner = await findIndexOwner(db, index);
    const rival = mapped.get(keyOf(index));
    if (owner?.mapped && owner.id !== id) {
      const { code, message, remedy } = ownedElsewhere(index.indexName, owner.name);
      problems.push(errorAt(index.path, code, message, remedy));
    } else if (rival && !owner?.mapped) {
      const message = `The pipeline ${rival} also fills the index ${index.indexName}, and only the first to run can have it.`;
      problems.push(warningAt(index.path, 'index_mapped_twice', message, 'Give the index another name or prefix.'));
    }
  }
  // Two destinations may give the same name.
  return uniqBy(problems, ({ path, message }) => `${path.join('.')} ${message}`);
}

/** Of the pipelines that meet the condition, or else of all. */
export async function newestDefinitions(db: Db, which?: SQL): Promise<Pipeline[]> {
  const newest = and(eq(pipelineVersions.pipelineId, pipelines.id), eq(pipelineVersions.version, pipelines.version));
  const rows = await db
    .select({ definition: pipelineVersions.definition })
    .from(pipelines)
    .innerJoin(pipelineVersions, newest)
    .where(which);
  return rows.map((row) => row.definition);
}

/** Two connections may lead to one server. One that cannot be resolved has no address, and other checks name it. */
async function addressesOf(connections: Connections): Promise<Map<string, string>> {
  const addresses = new Map<string, string>();
  for (const [name, connection] of connections) {
    if (connection.type === 'postgres' || !engineOf(connection.type).stores) continue;
    await attemptAsync(async () => {
      const writer = openWriter(resolveConnection(name, connection, process.env));
      addresses.set(name, writer.address);
      await writer.close();
    });
  }
  return addresses;
}

function indexesOf(pipeline: Pipeline, connections: Connections, addresses: Map<string, string>): NamedIndex[] {
  return pipeline.destinations.flatMap((destination, position) => {
    const address = addresses.get(destination.connection);
    const [, naming] = attempt(() => namingOf(pipeline, destination, connections));
    if (address === undefined || !naming) return [];
    return enabledEntries(pipeline, process.env).map((entry) => {
      const path =
        entry.index === undefined
          ? ['destinations', position, 'indexPrefix']
          : ['indexes', writtenAt(pipeline, entryName(entry)), 'index'];
      return { address, indexName: indexName(entry, naming), path };
    });
  });
}
