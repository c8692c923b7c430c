import { attempt } from 'es-toolkit';
import type { Cost } from '@/lib/model/api/releases';
import { entryName, type Pipeline } from '@/lib/model/definition/pipeline';
import { allEntries, enabledEntries } from '@/lib/model/definition/variants';
import { engineOf } from '@/lib/model/engines/engine-of';
import { entryFor, indexTargets } from '@/lib/model/engines/index-targets';
import { workFor } from '@/lib/model/engines/work';
import { findConnection } from '@/lib/store/connections/connections';
import { currentIndexes } from '@/lib/store/monitoring/current-indexes';
import { versionsOf } from '@/lib/store/pipelines/pipelines';
import type { Db } from '@/lib/store/store';
import { engineConnection, namingOf, type Connections } from '../files/connections';

/** What it takes to bring each index from the version that serves to this definition. It asks no server. */
export async function costsOf(
  db: Db,
  pipelineId: string | undefined,
  definition: Pipeline,
  connections: Connections,
): Promise<Cost[]> {
  const serving = pipelineId === undefined ? [] : await currentIndexes(db, [pipelineId]);
  const versions = await versionsOf(db, serving);
  const sourceId = (await findConnection(db, definition.source))?.id;

  return definition.destinations.flatMap((destination) => {
    const { type } = engineConnection(destination, connections);
    const engine = engineOf(type);
    // A prefix may be set for the workers alone. The index is then known by its entries.
    const prefix = attempt(() => namingOf(definition, destination, connections).prefix)[1];
    return indexTargets(enabledEntries(definition, process.env), destination, {
      type,
      prefix: prefix ?? definition.source,
    }).targets.map((target): Cost => {
      const entries = target.entries.map(entryName);
      const built = serving.findLast(
        (one) =>
          one.destination === destination.connection &&
          (prefix ? one.indexName === target.name : one.entries[0]?.name === entries[0]),
      );
      const then = versions.find(({ version }) => version === built?.version);
      const cost = {
        destination: destination.connection,
        index: built?.indexName ?? target.name,
        entries,
        exists: Boolean(built),
        expectedMs: built?.loadMs ?? null,
      };
      if (!built || !then) return { ...cost, work: 'rebuild' };
      const old = then.definition;
      const hasSameRows =
        then.connectionIds[old.source] === sourceId &&
        (old.rowSecurity ?? 'refuse') === (definition.rowSecurity ?? 'refuse');
      const from = engine.plan({
        name: target.name,
        destination: old.destinations.find(({ connection }) => connection === built.destination) ?? destination,
        entries: allEntries(old, process.env)
          .filter((entry) => built.entries.some(({ name }) => name === entryName(entry)))
          .map((entry) => entryFor(engine, entry)),
      });
      return {
        ...cost,
        work: hasSameRows
          ? workFor(engine, from, engine.plan(target), definition.release?.approval !== 'manual')
          : 'rebuild',
      };
    });
  });
}
