import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { shapeOf, type LeafShape, type Shape } from '@/lib/model/definition/shape';
import { isRejection } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { ExactNumber, parseExact, type ExactJson } from '@/lib/model/documents/exact-json';
import type { RowCheck } from '@/lib/model/documents/preview';
import { plainNumber } from '@/lib/model/engines/canonical-json';
import { allShapes } from '@/lib/model/engines/index-shape';
import { ranOutOfTime, type Feed } from '../feed';

const ROWS = 1000;
const MOST_BYTES = 64 * 1024 * 1024;
const TIMEOUT_MS = 20_000;
const LISTED_REJECTIONS = 50;

const MAY_BE_INEXACT = /[\d.]{16}/;

type Inexact = Map<Shape, RowCheck['inexact'][number]>;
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
  const check: Omit<RowCheck, 'fields' | 'inexact' | 'averageBytes' | 'elapsedMs'> = {
    documents: 0,
    rejected: 0,
    rejections: [],
  };
  const inexact: Inexact = new Map();
  const decoder = new TextDecoder();
  let bytes = 0;

  try {
    for await (const batch of feed.first(encoding, ROWS, timeoutMs)) {
      for (const built of batch) {
        check.documents++;
        const json = isRejection(built) ? built.document : decoder.decode(built.body);
        if (json) tally(tallies, shapes, JSON.parse(json) as JsonObject);
        if (json && MAY_BE_INEXACT.test(json)) noteInexact(inexact, shapes, parseExact(json));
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
  return {
    ...check,
    averageBytes,
    fields: [...tallies.values()],
    inexact: [...inexact.values()],
    elapsedMs: performance.now() - started,
  };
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

function noteInexact(inexact: Inexact, shapes: Shape[], object: ExactJson): void {
  const itemsOf = (value: ExactJson, isKeyed: boolean): ExactJson[] =>
    Array.isArray(value)
      ? value.flatMap((item) => itemsOf(item, isKeyed))
      : isKeyed && value instanceof Map
        ? [...value.values()]
        : [value];
  for (const shape of shapes) {
    const value = (object instanceof Map && object.get(shape.name)) || null;
    for (const item of itemsOf(value, shape.node === 'leaf' ? shape.type === 'map' : shape.cardinality === 'keyed')) {
      if (shape.node === 'object') noteInexact(inexact, shape.children, item);
      else if (item instanceof ExactNumber && isInexact(shape, item.text)) {
        if (!inexact.has(shape)) inexact.set(shape, { field: shape.names.join('.'), values: 0, example: item.text });
        inexact.get(shape)!.values++;
      }
    }
  }
}

function isInexact(leaf: LeafShape, text: string): boolean {
  const type = leaf.values ?? leaf.type;
  if (type === 'long') return !Number.isSafeInteger(Number(text));
  return type === 'decimal' && plainNumber(text) !== plainNumber(String(Number(text)));
}
