import { hopsOf, tableOf, type Hop, type Relation, type TableName } from '../definition/relation';
import type { Path } from '../errors';
import { setAt } from './at-path';

export interface PlacedHop {
  hop: Hop;
  /** From the relation. The last hop is the relation itself. */
  path: Path;
  near: TableName;
}

export function placeHops(relation: Relation, near: TableName): PlacedHop[] {
  return hopsOf(relation).map((hop, position, hops) => {
    const through = Array.isArray(relation.through) ? ['through', position] : ['through'];
    const previous = hops[position - 1];
    return { hop, path: position === hops.length - 1 ? [] : through, near: previous ? tableOf(previous) : near };
  });
}

/** Puts a table just before the related one. `match` then joins the two. */
export function addHop<Joined extends Relation>(relation: Joined, hop: Hop, match: Hop['match']): Joined {
  return withThrough({ ...relation, match }, [...hopsOf(relation).slice(0, -1), hop]);
}

export function removeHop<Joined extends Relation>(relation: Joined, position: number): Joined {
  return withThrough(relation, hopsOf(relation).slice(0, -1).toSpliced(position, 1));
}

function withThrough<Joined extends Relation>(relation: Joined, hops: Hop[]): Joined {
  const direct = hops.length === 0 && 'kind' in relation && relation.kind === 'many_to_many';
  return setAt(direct ? { ...relation, kind: 'has_many' } : relation, ['through'], hops.length > 1 ? hops : hops[0]);
}
