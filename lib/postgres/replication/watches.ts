import { entryName } from '@/lib/model/pipeline';
import type { BoundEntry } from '../bind/bind-entry';
import type { Source } from '../source';
import { columnsRead } from './columns-read';
import { holdsRows, readMembers, type Member } from './members';
import { routesOf, type Route } from './routes';

/** What an entry wants to hear of one of its routes. */
export interface Watch {
  entry: string;
  route: Route;
  reads: Set<string>;
  /** The tables that the route's rows are in. */
  members: Member[];
}

export async function watchesOf(source: Source, entries: BoundEntry[], publication: string): Promise<Watch[]> {
  const watches: Omit<Watch, 'members'>[] = [];
  for (const bound of entries) {
    const read = await columnsRead(bound);
    for (const route of routesOf(bound))
      watches.push({ entry: entryName(bound.entry), route, reads: read.get(route.table) ?? new Set() });
  }
  const members = await source.read((client) =>
    readMembers(
      client,
      watches.map(({ route }) => route.table),
      publication,
    ),
  );
  return watches.map((watch, at) => ({
    ...watch,
    members: members.filter((member) => member.of === at && holdsRows(member)),
  }));
}
