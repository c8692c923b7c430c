import { invert, isSubset, pick } from 'es-toolkit';
import type { Table } from '../catalog';
import {
  hopPath,
  hopsOf,
  tableOf,
  type Hop,
  type Matching,
  type Relation,
  type Repeat,
  type TableName,
} from '../definition/relation';
import type { Path } from '../errors';
import { parentMatch } from '../suggestions/relations';
import { tableKeys } from '../suggestions/table-names';
import { setAt } from './at-path';

export interface PlacedHop {
  hop: Hop;
  /** From the relation. The last hop is the relation itself. */
  path: Path;
  near: TableName;
}

export function placeHops(relation: Relation, near: TableName): PlacedHop[] {
  return hopsOf(relation).map((hop, position, hops) => {
    const previous = hops[position - 1];
    return { hop, path: hopPath(relation, position), near: previous ? tableOf(previous) : near };
  });
}

/** A path goes with its column. */
export function withMatch<Joined extends Matching>(joined: Joined, match: Hop['match']): Joined {
  const paths = pick(joined.matchPath ?? {}, Object.entries(match).flat());
  return setAt({ ...joined, match }, ['matchPath'], Object.keys(paths).length > 0 ? paths : undefined);
}

/** Drops what spoke of the old table's columns. */
export function withTable<Joined extends Hop>(hop: Joined, table: TableName, match: Hop['match']): Joined {
  const rest = setAt(setAt(withMatch(hop, match), ['schema'], undefined), ['repeat'], undefined);
  return { ...rest, ...tableKeys(table) };
}

/** Goes on the way that the hop went: down if it came by the column that points at a parent, and otherwise up. */
export function startingRepeat({ match }: Hop, table: Table | undefined): Repeat {
  const up = (table && parentMatch(table)) ?? { parent_id: table?.primaryKey[0] ?? 'id' };
  return { match: isSubset(Object.values(match), Object.keys(up)) ? invert(up) : up };
}

/** Puts a table just before the related one. `match` then joins the two. */
export function addHop<Joined extends Relation>(relation: Joined, hop: Hop, match: Hop['match']): Joined {
  return withThrough(withMatch(relation, match), [...hopsOf(relation).slice(0, -1), hop]);
}

export function removeHop<Joined extends Relation>(relation: Joined, position: number): Joined {
  return withThrough(relation, hopsOf(relation).slice(0, -1).toSpliced(position, 1));
}

function withThrough<Joined extends Relation>(relation: Joined, hops: Hop[]): Joined {
  const direct = hops.length === 0 && 'kind' in relation && relation.kind === 'many_to_many';
  return setAt(direct ? { ...relation, kind: 'has_many' } : relation, ['through'], hops.length > 1 ? hops : hops[0]);
}
