import { uniqBy } from 'es-toolkit';
import type { Environment } from '../connections/resolve';
import type { Destination } from '../definition/destination';
import type { Pipeline } from '../definition/pipeline';
import { asWritten, enabledEntries } from '../definition/variants';
import type { Path, Problem } from '../errors';
import { errorAt, warningAt } from '../problem';
import type { EngineDefinition, IndexPlan } from './definition';
import { engineOf, ENGINES } from './engine-of';
import { indexTargets, type Naming } from './index-targets';

/** All that can be said of one destination without a server. Paths start at the pipeline's root. */
export function destinationProblems(
  pipeline: Pipeline,
  position: number,
  naming: Naming,
  env?: Environment,
): Problem[] {
  const destination = pipeline.destinations[position];
  if (!destination) return [];
  const engine = engineOf(naming.type);
  const entries = enabledEntries(pipeline, env);
  const { targets, problems } = indexTargets(entries, destination, naming);
  return uniqBy(
    [
      ...foreignKeys(engine, destination, ['destinations', position]),
      ...cannotHold(pipeline, engine, destination),
      ...cannotRoute(pipeline, engine),
      ...problems.flatMap(({ path: [at, ...path], ...problem }) =>
        asWritten(pipeline, entries[Number(at)]!, [{ ...problem, path }]),
      ),
      ...targets.flatMap((target) => planProblems(engine.plan(target), pipeline, position)),
    ],
    ({ code, path, message }) => JSON.stringify([code, path, message]),
  );
}

/** A plan's problems with paths from the pipeline's root. */
export function planProblems(plan: IndexPlan, pipeline: Pipeline, destinationPosition: number): Problem[] {
  const unsplittable = plan.entries.flatMap(({ split }, at) => {
    const { id } = plan.encodings[at]!;
    if (!split || id.from !== 'field') return [];
    const message = `The documents of "${plan.name}" take their ids from "${id.field}", which all passages of a row share.`;
    return errorAt(
      [at, 'split'],
      'invalid_split',
      message,
      'Remove `primaryKey`, and set `schemaMode: recreate` if the index exists.',
    );
  });
  return [...plan.problems, ...unsplittable].flatMap(({ path: [start, ...path], ...problem }) => {
    const entry = typeof start === 'number' ? plan.entries[start] : undefined;
    if (entry) return asWritten(pipeline, entry, [{ ...problem, path }]);
    return { ...problem, path: ['destinations', destinationPosition, ...path] };
  });
}

function cannotRoute({ indexes }: Pipeline, engine: EngineDefinition): Problem[] {
  const message = `${engine.label} has no routing, so it ignores this key.`;
  return indexes.flatMap(({ routing }, at) =>
    routing === undefined || engine.routes || !engine.stores
      ? []
      : warningAt(['indexes', at, 'routing'], 'unused_key', message),
  );
}

function foreignKeys(engine: EngineDefinition, destination: Destination, path: Path): Problem[] {
  return Object.values(ENGINES)
    .filter((other) => other !== engine)
    .flatMap((other) =>
      other.optionKeys
        .filter((key) => destination[key] !== undefined)
        .map((key) => {
          const message = `\`${key}\` is an option of ${other.label}, so ${engine.label} ignores it.`;
          return warningAt([...path, key], 'foreign_option', message, `Remove \`${key}\`.`);
        }),
    );
}

function cannotHold(
  { release }: Pipeline,
  engine: EngineDefinition,
  { connection, dataMode = 'swap' }: Destination,
): Problem[] {
  if (release?.approval !== 'manual' || dataMode === 'swap' || !engine.stores) return [];
  const message = `"${connection}" is loaded in place, so a change reaches it without waiting for approval.`;
  return [warningAt(['release', 'approval'], 'cannot_hold', message, 'Set its `dataMode` to `swap`.')];
}
