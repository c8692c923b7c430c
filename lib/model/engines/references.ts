import { intersection, partition, without } from 'es-toolkit';
import { IndexloomError } from '../errors';
import type { EngineDefinition, IndexTarget } from './definition';

/** The names of the other indexes that this one's documents refer to. */
function referencesOf(engine: EngineDefinition, target: IndexTarget): string[] {
  return engine.references?.(engine.plan(target).mapping).filter((name) => name !== target.name) ?? [];
}

/** Sorts one destination's indexes into groups that references tie together. In each, an index follows those that it refers to. */
export function groupByReferences(engine: EngineDefinition, targets: IndexTarget[]): IndexTarget[][] {
  const parents = new Map(
    targets.map((target) => {
      const names = referencesOf(engine, target);
      return [target, targets.filter(({ name }) => names.includes(name))];
    }),
  );
  let groups: IndexTarget[][] = [];
  for (let left = targets; left.length > 0;) {
    const next = left.find((target) => intersection(parents.get(target)!, left).length === 0);
    if (!next) {
      const message = `The references among ${left.map(({ name }) => name).join(', ')} form a circle, so none can be loaded first.`;
      throw new IndexloomError('circular_references', message, {
        remedy: 'Remove one of them. A join works in both directions.',
      });
    }
    const [joined, others] = partition(groups, (group) => intersection(group, parents.get(next)!).length > 0);
    groups = [...others, [...joined.flat(), next]];
    left = without(left, next);
  }
  return groups;
}
