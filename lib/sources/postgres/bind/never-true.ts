import { tableOf } from '@/lib/model/definition/relation';
import type { Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceColumn } from '../catalog/describe-tables';
import { softDeleteMarker } from '../compile/filter-sql';
import { familyOf, findColumn } from '../compile/operand';
import type { Use } from './uses';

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

function joinProblems(bound: BoundEntry, { near, table, hop, path }: Use & { kind: 'join' }): Problem[] {
  const apart = Object.entries(hop.match)
    .map(([known, sought]) => [findColumn(bound.table(near), known), findColumn(bound.table(table), sought)] as const)
    .find((pair) => neverEqual(...pair));
  if (!apart) return [];
  const types = apart.map(({ name, type }) => `"${name}" is ${type.display}`).join(' and ');
  const remedy = apart.some(({ type }) => type.array)
    ? 'Go "through" a view that unnests the array.'
    : 'Join on columns of one type.';
  const message = `${types}: they are never equal, so no row is related`;
  return [errorAt([...path, 'match'], 'join_never_matches', message, remedy)];
}

function neverEqual({ type: a }: SourceColumn, { type: b }: SourceColumn): boolean {
  const types = [a, b];
  return (
    a.array !== b.array || (types.some(({ base }) => base === 'uuid') && types.some(({ category }) => category === 'N'))
  );
}
