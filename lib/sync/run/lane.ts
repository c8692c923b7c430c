import { createHash } from 'node:crypto';
import { omit, pick } from 'es-toolkit';
import { openWriter } from '@/lib/destinations/open-writer';
import type { Writer } from '@/lib/destinations/writer';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { resolveDestination } from '@/lib/model/connections/resolve';
import { DESTINATION_DEFAULTS, INDEX_SHAPING_KEYS, type Destination } from '@/lib/model/definition/destination';
import { entryName, RUN_KEYS, type Pipeline } from '@/lib/model/definition/pipeline';
import { batchOptions, type BatchOptions } from '@/lib/model/engines/batch-options';
import type { EngineDefinition, IndexTarget } from '@/lib/model/engines/definition';
import { destinationProblems } from '@/lib/model/engines/destination-problems';
import { engineOf } from '@/lib/model/engines/engine-of';
import { indexTargets } from '@/lib/model/engines/index-targets';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import type { IndexAddress } from '@/lib/store/generations/generations';
import type { Run } from '@/lib/store/runs/control';
import type { TargetScope } from '@/lib/store/runs/progress';
import { secretsOf, type Host } from './host';

/** One index of one destination. Lanes succeed, fail and slow down each on their own. */
export interface Lane extends IndexAddress, TargetScope {
  target: IndexTarget;
  engine: EngineDefinition;
  writer: Writer;
  settings: BatchOptions & Required<Pick<Destination, keyof typeof DESTINATION_DEFAULTS>>;
  signature: string;
}

export function openLanes(
  host: Host,
  run: Run,
  pipeline: Pipeline,
  connections: Map<string, ResolvedConnection>,
): Lane[] {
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
    assertNoErrors(destinationProblems(pipeline, position, naming));
    const engine = engineOf(type);
    const writer = openWriter(connection, destination, { output: host.output, secrets: secretsOf(host) });
    return indexTargets(pipeline.indexes, destination, naming).targets.map((target): Lane => ({
      pipelineId: run.pipelineId,
      runId: run.id,
      destination: destination.connection,
      address: engine.stores ? writer.address : `${type}:${destination.connection}`,
      indexName: target.name,
      entries: target.entries.map(entryName),
      target,
      engine,
      writer,
      settings: { ...DESTINATION_DEFAULTS, ...destination, ...batchOptions(type, destination) },
      signature: signatureOf(target),
    }));
  });
  assertDistinct(lanes);
  return lanes;
}

/** The lanes that the run was asked for. */
export function chosenLanes(lanes: Lane[], { options: { index } }: Run): Lane[] {
  const chosen = lanes.filter((lane) => index === undefined || lane.entries.includes(index));
  if (chosen.length > 0) return chosen;
  const lack =
    index === undefined || lanes.length === 0 ? 'no destination, or no enabled index' : `no enabled index "${index}"`;
  throw new IndexloomError('invalid_pipeline', `The pipeline has ${lack}.`);
}

export function laneOf(lanes: Lane[], { address, indexName }: IndexAddress): Lane | undefined {
  return lanes.find((lane) => lane.address === address && lane.indexName === indexName);
}

export function describeLane({ indexName, destination }: Lane): string {
  return `${indexName} in ${destination}`;
}

function signatureOf({ entries, destination }: IndexTarget): string {
  const shaping = [
    entries.map((entry) => omit(entry, RUN_KEYS)),
    pick(
      destination,
      INDEX_SHAPING_KEYS.filter((key) => key !== 'indexPrefix'),
    ),
  ];
  return createHash('sha256').update(JSON.stringify(shaping)).digest('hex');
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
