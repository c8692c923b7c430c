import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { shapeOf, type Shape } from '@/lib/model/definition/shape';
import { isRejection } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { RowCheck } from '@/lib/model/documents/preview';
import { allShapes } from '@/lib/model/engines/index-shape';
import { ranOutOfTime, type Feed } from '../feed';

const ROWS = 1000;
const MOST_BYTES = 64 * 1024 * 1024;
const TIMEOUT_MS = 20_000;
const LISTED_REJECTIONS = 50;

type Tallies = Map<Shape, RowCheck['fields'][number]>;

/** Builds the first 1,000 documents, or as many as fit in the time and the bytes, and reports what they are like. */
export async function checkRows(feed: Feed, encoding: Encoding, timeoutMs = TIMEOUT_MS): Promise<RowCheck> {
  const started = performance.now();
  const shapes = shapeOf(feed.entry.fields);
  const tallies: Tallies = new Map(
    allShapes(shapes).map((shape) => [
      shape,
      { field: shape.names.join('.'), path: shape.path, values: 0, nulls: 0, empty: 0 },
    ]),
  );
  const check: Omit<RowCheck, 'fields' | 'averageBytes' | 'elapsedMs'> = { documents: 0, rejected: 0, rejections: [] };
  const decoder = new TextDecoder();
  let bytes = 0;

  try {
    for await (const batch of feed.first(encoding, ROWS, timeoutMs)) {
      for (const built of batch) {
        check.documents++;
        const json = isRejection(built) ? built.document : decoder.decode(built.body);
        if (json) tally(tallies, shapes, JSON.parse(json) as JsonObject);
        if (isRejection(built)) {
          const { key, code, reason, field } = built;
          if (++check.rejected <= LISTED_REJECTIONS) check.rejections.push({ key, code, reason, field });
          continue;
        }
        bytes += built.body.length;
        if (built.body.length > (check.largest?.bytes ?? 0))
          check.largest = { key: built.key, bytes: built.body.length };
      }
      if (bytes > MOST_BYTES) break;
    }
  } catch (error) {
    if (!ranOutOfTime(error)) throw error;
  }
  const averageBytes = Math.round(bytes / (check.documents - check.rejected || 1));
  return { ...check, averageBytes, fields: [...tallies.values()], elapsedMs: performance.now() - started };
}

function tally(tallies: Tallies, shapes: Shape[], object: JsonObject): void {
  for (const shape of shapes) {
    const counts = tallies.get(shape)!;
    const value: Json = Object.hasOwn(object, shape.name) ? object[shape.name]! : null;
    counts.values++;
    if (value === null) counts.nulls++;
    else if (value === '' || (typeof value === 'object' && Object.keys(value).length === 0)) counts.empty++;
    if (value === null || shape.node === 'leaf') continue;
    const rows = shape.cardinality === 'one' ? [value] : Object.values(value);
    for (const row of rows) tally(tallies, shape.children, row as JsonObject);
  }
}
