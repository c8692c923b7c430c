import { difference } from 'es-toolkit';
import { tableOf, type Matching } from '@/lib/model/definition/relation';
import type { Path, Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import type { BoundEntry } from '../catalog/bound-entry';
import { softDeleteMarker } from '../compile/filter-sql';
import { describePair, keyOf, type Join } from '../compile/join';
import { familyOf, findColumn } from '../compile/operand';
import { joinsOfUse, type Use } from './uses';

/** Conditions that Postgres accepts and no row can meet, so that an index or a relation would be empty. */
export function neverTrueProblems(bound: BoundEntry, uses: Use[]): Problem[] {
  return [...markerProblems(bound), ...uses.flatMap((use) => (use.kind === 'join' ? joinProblems(bound, use) : []))];
}

function markerProblems({ entry, table }: BoundEntry): Problem[] {
  const marker = softDeleteMarker(entry);
  if (!marker || marker.boolean || entry.softDelete?.when?.length) return [];
  const { nullable, type } = findColumn(table(tableOf(entry)), marker.column);
  if (nullable || familyOf(type) === 'boolean') return [];
  const message = `"${marker.column}" is never null, so every row counts as deleted`;
  const remedy = 'Add "when" to say which values mean deleted, or name a field of type boolean.';
  return [errorAt(['softDelete'], 'always_deleted', message, remedy)];
}

function joinProblems(bound: BoundEntry, use: Use & { kind: 'join' }): Problem[] {
  return joinsOfUse(bound, use).flatMap(({ join, matching, path }) => [
    ...pathProblems(join, matching, path),
    ...typeProblems(join, path),
  ]);
}

function pathProblems({ pairs }: Join, { matchPath = {} }: Matching, path: Path): Problem[] {
  const json = pairs
    .flatMap(({ near, far }) => [near, far])
    .flatMap(({ kind, column }) => (kind === 'json' ? column : []));
  return difference(Object.keys(matchPath), json).map((column) => {
    const message = `"${column}" is neither json nor jsonb, so it has no path`;
    return errorAt(
      [...path, 'matchPath', column],
      'invalid_match_path',
      message,
      'Put the path under the name of the JSON column.',
    );
  });
}

function typeProblems(join: Join, path: Path): Problem[] {
  const apart = join.pairs.find(({ near, far }) => {
    const types = [keyOf(join.near, near).type, keyOf(join.far, far).type];
    return types.some(({ base }) => base === 'uuid') && types.some(({ category }) => category === 'N');
  });
  if (!apart) return [];
  const message = `${describePair(join, apart)}: they are never equal, so no row is related`;
  return [errorAt([...path, 'match'], 'join_never_matches', message, 'Join on columns of one type.')];
}
