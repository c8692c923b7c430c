import { uniqBy } from 'es-toolkit';
import type { Destination } from '../definition/destination';
import type { Pipeline } from '../definition/pipeline';
import type { Path, Problem } from '../errors';
import { warningAt } from '../problem';
import type { EngineDefinition, IndexPlan, MappedEntry } from './definition';
import { engineOf, ENGINES } from './engine-of';
import { indexTargets, type Naming } from './index-targets';

/** All that can be said of one destination without a server. Paths start at the pipeline's root. */
export function destinationProblems(pipeline: Pipeline, position: number, naming: Naming): Problem[] {
  const destination = pipeline.destinations[position];
  if (!destination) return [];
  const engine = engineOf(naming.type);
  const { targets, problems } = indexTargets(pipeline.indexes, destination, naming);
  return uniqBy(
    [
      ...foreignKeys(engine, destination, ['destinations', position]),
      ...cannotHold(pipeline, engine, destination),
      ...problems.map((problem) => ({ ...problem, path: ['indexes', ...problem.path] })),
      ...targets.flatMap((target) => planProblems(engine.plan(target), pipeline.indexes, position)),
    ],
    ({ code, path, message }) => JSON.stringify([code, path, message]),
  );
}

/** A plan's problems with paths from the pipeline's root. `entries` holds the very objects that the plan was made of. */
export function planProblems(plan: IndexPlan, entries: MappedEntry[], destinationPosition: number): Problem[] {
  return plan.problems.map(({ path: [start, ...rest], ...problem }) => {
    const entry = typeof start === 'number' ? plan.entries[start] : undefined;
    const root = entry ? ['indexes', entries.indexOf(entry)] : ['destinations', destinationPosition];
    return { ...problem, path: [...root, ...rest] };
  });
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
