import { intersection, isEqual, uniq } from 'es-toolkit';
import { openWriter } from '@/lib/destinations/open-writer';
import type { Writer } from '@/lib/destinations/writer';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { resolveDestination } from '@/lib/model/connections/resolve';
import { DESTINATION_DEFAULTS, type Destination } from '@/lib/model/definition/destination';
import { entryName } from '@/lib/model/definition/pipeline';
import { entriesChanged, type Version } from '@/lib/model/definition/rebuilds';
import { variablesOf } from '@/lib/model/definition/references';
import { assertVariablesSet, enabledEntries, entriesNamed } from '@/lib/model/definition/variants';
import { valueAt } from '@/lib/model/edits/at-path';
import { batchOptions, type BatchOptions } from '@/lib/model/engines/batch-options';
import type { EngineDefinition, IndexTarget, MappedEntry } from '@/lib/model/engines/definition';
import { destinationProblems } from '@/lib/model/engines/destination-problems';
import { engineOf } from '@/lib/model/engines/engine-of';
import { entryFor, indexTargets } from '@/lib/model/engines/index-targets';
import { groupByReferences } from '@/lib/model/engines/references';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import type { Generation, IndexAddress } from '@/lib/store/generations/generations';
import type { Run } from '@/lib/store/runs/control';
import type { TargetScope } from '@/lib/store/runs/progress';
import { secretsOf, type Host } from './host';
import type { Job } from './job';

/** One index of one destination. Lanes succeed, fail and slow down each on their own. */
export interface Lane extends IndexAddress, TargetScope {
  target: IndexTarget;
  engine: EngineDefinition;
  writer: Writer;
  settings: BatchOptions & Required<Pick<Destination, keyof typeof DESTINATION_DEFAULTS>>;
  /** This lane and those that references tie it to, each after those that it refers to. They are rebuilt as one. */
  group: Lane[];
  /** Whether a generation has the documents and the mapping that the run's version would give this index. */
  fits(generation: Pick<Generation, 'version' | 'plan'>): boolean;
}

export function openLanes(
  host: Host,
  run: Run,
  connections: Map<string, ResolvedConnection>,
  { version, builtFrom }: { version: Version; builtFrom: Version[] },
): Lane[] {
  const pipeline = version.definition;
  assertVariablesSet(
    pipeline.indexes.filter(({ enabled }) => enabled !== false),
    host.env,
  );
  const lanes = pipeline.destinations.flatMap((destination, position) => {
    const connection = connections.get(destination.connection);
    if (!connection || connection.type === 'postgres') {
      throw new IndexloomError(
        'invalid_pipeline',
        `"${destination.connection}" is not a connection to a search engine.`,
      );
    }
    const { type } = connection;
    const naming = { type, prefix: resolveDestination(destination, host.env).indexPrefix || pipeline.source };
    assertNoErrors(destinationProblems(pipeline, position, naming, host.env));
    const engine = engineOf(type);
    const unread = new Map(enabledEntries(pipeline).map((entry) => [entryName(entry), entryFor(engine, entry)]));
    // A variable can change with no new version.
    const readsAlike = (then: MappedEntry[], now: MappedEntry[]): boolean =>
      now.every((entry, at) =>
        variablesOf(unread.get(entryName(entry))!).every(
          ({ path }) => valueAt(then[at], path) === valueAt(entry, path),
        ),
      );
    const writer = openWriter(connection, destination, { output: host.output, secrets: secretsOf(host) });
    const changed = new Map(
      [version, ...builtFrom].map((then) => [then.version, entriesChanged(then, version, destination.connection)]),
    );
    const { targets } = indexTargets(enabledEntries(pipeline, host.env), destination, naming);
    const laneFor = (target: IndexTarget, group: Lane[]): Lane => ({
      pipelineId: run.pipelineId,
      runId: run.id,
      attempt: run.attempt,
      destination: destination.connection,
      address: engine.stores ? writer.address : `${type}:${destination.connection}`,
      indexName: target.name,
      entries: target.entries.map(entryName),
      target,
      engine,
      writer,
      group,
      settings: { ...DESTINATION_DEFAULTS, ...destination, ...batchOptions(type, destination) },
      fits({ version: then, plan }) {
        const names = target.entries.map(entryName);
        return (
          isEqual(plan.entries.map(entryName), names) &&
          readsAlike(plan.entries, target.entries) &&
          intersection(changed.get(then) ?? names, names).length === 0
        );
      },
    });
    return groupByReferences(engine, targets).flatMap((members) => {
      const group: Lane[] = [];
      for (const target of members) group.push(laneFor(target, group));
      return group;
    });
  });
  assertDistinct(lanes);
  return lanes;
}

/** The lanes that the run was asked for, with the rest of their groups. */
export function chosenLanes({ lanes, pipeline, run }: Pick<Job, 'lanes' | 'pipeline' | 'run'>): Lane[] {
  const { index } = run.options;
  const named = index === undefined ? undefined : entriesNamed(pipeline, index).map(entryName);
  const chosen = lanes.filter(
    ({ group }) => !named || group.some((lane) => intersection(lane.entries, named).length > 0),
  );
  if (chosen.length > 0) return chosen;
  const lack =
    index === undefined || lanes.length === 0 ? 'no destination, or no enabled index' : `no enabled index "${index}"`;
  throw new IndexloomError('invalid_pipeline', `The pipeline has ${lack}.`);
}

export function groupsOf(lanes: Lane[]): Lane[][] {
  return uniq(lanes.map(({ group }) => group));
}

export function laneOf(lanes: Lane[], { address, indexName }: IndexAddress): Lane | undefined {
  return lanes.find((lane) => lane.address === address && lane.indexName === indexName);
}

export function describeLane({ indexName, destination }: Lane): string {
  return `${indexName} in ${destination}`;
}

/** Where one entry's counts are kept. */
export function scopeOf(lane: Lane, { name }: { name: string }): TargetScope {
  return { ...lane, entries: [name] };
}

function assertDistinct(lanes: Lane[]): void {
  const seen = new Map<string, Lane>();
  for (const lane of lanes) {
    const key = JSON.stringify([lane.address, lane.indexName]);
    const twin = seen.get(key);
    if (twin) {
      const message = `"${twin.destination}" and "${lane.destination}" would both write ${lane.indexName} on the same server.`;
      throw new IndexloomError('invalid_pipeline', message, { remedy: 'Remove one, or give it another indexPrefix.' });
    }
    seen.set(key, lane);
  }
}
