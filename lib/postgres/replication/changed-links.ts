import { toKey, type Key } from '@/lib/model/document';
import { UNCHANGED, type RelationMessage, type RowMessage, type Tuple } from './pgoutput';
import type { Watch } from './watches';

/** The old and new link values of a changed row. Undefined when the log does not say enough to find its documents. */
export type LinkReader = (change: RowMessage) => Key[] | undefined;

/** Made anew for each description of the table that the log gives, since its columns can move. */
export function linkReader({ route, reads, members }: Omit<Watch, 'entry'>, relation: RelationMessage): LinkReader {
  const names = new Map(
    members.flatMap(({ loggedNames }) => loggedNames.map(([name, logged]) => [logged, name] as const)),
  );
  const columns = relation.columns.map((column) => ({ ...column, name: names.get(column.name) ?? column.name }));
  const link = route.link.map((name) => columns.findIndex((column) => column.name === name));
  const read = columns.flatMap((column, at) => (reads.has(column.name) ? at : []));
  const revealed = link.every((at) => columns[at]?.inIdentity);
  if (link.includes(-1)) return () => undefined;

  return ({ before, after, whole, inserted }) => {
    if (!inserted && !revealed) return undefined;
    if (whole && before && after && read.every((at) => after[at] === UNCHANGED || after[at] === before[at])) return [];
    const valuesIn = (row: Tuple): Tuple =>
      link.map((at) => (row[at] === UNCHANGED && before ? before[at] : row[at]) ?? null);
    const sides = [before, after].flatMap((row) => (row ? [valuesIn(row)] : []));
    if (sides.some((values) => values.includes(UNCHANGED))) return undefined;
    // A null joins nothing.
    return sides.filter((values) => !values.includes(null)).map((values) => toKey(values as string[]));
  };
}
