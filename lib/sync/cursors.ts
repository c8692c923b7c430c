import { readCursor } from '@/lib/sources/postgres/cursors';
import { routesOf, type Route } from '@/lib/sources/postgres/routes/routes';
import type { Part } from './generation/bind';
import type { Job } from './run/job';

export interface Cursor {
  /** What its value is stored under. */
  name: string;
  part: Part;
  route: Route;
  column: string;
}

export function cursorsOf(parts: Part[]): Cursor[] {
  return parts.flatMap((part) =>
    routesOf(part.bound).flatMap((route, position) => {
      const column = route.cursor;
      return column === undefined ? [] : { name: JSON.stringify([part.name, position, column]), part, route, column };
    }),
  );
}

/** Read before the rows are, so that a row which changes meanwhile is seen again by the next run. */
export async function readCursors(job: Job, parts: Part[]): Promise<Record<string, string | null>> {
  const values: Record<string, string | null> = {};
  for (const { name, route, column } of cursorsOf(parts))
    values[name] = await readCursor(job.source, route.table, column);
  return values;
}
