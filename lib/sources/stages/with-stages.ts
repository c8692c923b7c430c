// What the worker does to documents after the source has built them. Only here is a document parsed.
import { dropWhile, uniq } from 'es-toolkit';
import type { TRANSFORMS } from '@/lib/model/definition/field';
import { LIMITS } from '@/lib/model/definition/limits';
import { CHUNK_FIELD, PASSAGE_ID_BYTES, passageId } from '@/lib/model/definition/passages';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { shapeOf, type Shape } from '@/lib/model/definition/shape';
import { isRejection, type BuiltDocument } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { ExactNumber, parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { validateSplitField } from '@/lib/model/validation/validate-variants';
import type { Built, Feed } from '../feed';
import { hashed } from '../hash';
import { htmlToText } from './html-to-text';
import { splitText } from './split-text';

const BATCH_BYTES = 512 * 1024;
const SAMPLED_ROWS = 25;

type Members = Map<string, ExactJson>;
type Stage = (value: ExactJson) => ExactJson;

export const TEXT_TRANSFORMS: Record<(typeof TRANSFORMS)[number], (text: string) => string> = {
  trim: (text) => text.trim(),
  lowercase: (text) => text.toLowerCase(),
  uppercase: (text) => text.toUpperCase(),
  html_to_text: htmlToText,
};

/** Gives the feed itself where the entry has no stage. */
export function withStages(feed: Feed, written: IndexEntry): Feed {
  const { split } = feed.entry;
  const clean = htmlStage(shapeOf(feed.entry.fields));
  if (!split && !clean) return feed;

  /** The source derives the row's id, and leaves room for a passage's number. */
  const forRows = ({ id, ...encoding }: Encoding): Encoding => ({
    ...encoding,
    id: split && id.from === 'key' ? { ...id, attribute: undefined, maxBytes: id.maxBytes - PASSAGE_ID_BYTES } : id,
  });

  function* staged(row: Built, encoding: Encoding): Generator<Built> {
    if (isRejection(row)) return yield split && row.id ? { ...row, id: passageId(row.id, 0) } : row;
    const document = parseExact(new TextDecoder().decode(row.body)) as Members;
    clean?.(document);
    if (split) yield* passagesOf(row, document, split, encoding);
    else yield { ...row, body: Buffer.from(printExact(document)) };
  }

  async function* through(rows: AsyncIterable<Built[]>, encoding: Encoding): AsyncGenerator<Built[]> {
    for await (const some of rows) {
      let [batch, bytes]: [Built[], number] = [[], 0];
      for (const row of some) {
        for (const built of staged(row, encoding)) {
          batch.push(built);
          if ((bytes += isRejection(built) ? 0 : built.body.length) < BATCH_BYTES) continue;
          yield batch;
          [batch, bytes] = [[], 0];
        }
      }
      if (batch.length > 0) yield batch;
    }
  }

  const stages = {
    problems: [...feed.problems, ...(written.allColumns ? validateSplitField(feed.entry) : [])],
    build: (encoding, selection, signal) => through(feed.build(forRows(encoding), selection, signal), encoding),
    first: (encoding, rows, timeoutMs) => through(feed.first(forRows(encoding), rows, timeoutMs), encoding),
    async *hashes(encoding, range, signal) {
      for await (const batch of through(feed.build(forRows(encoding), range, signal), encoding))
        yield batch.map((built) => hashed(built, encoding));
    },
    async ids(encoding, keys) {
      const ids = await feed.ids(forRows(encoding), keys);
      return split ? new Map([...ids].map(([key, id]) => [key, passageId(id, 0)])) : ids;
    },
    async ranges(encoding, options) {
      const { ranges, expected: rows } = await feed.ranges(forRows(encoding), options);
      if (!split) return { ranges, expected: rows };
      const reads = options?.exactCount
        ? ranges.map((range) => feed.build(forRows(encoding), range))
        : [feed.first(forRows(encoding), SAMPLED_ROWS)];
      let passages = 0;
      for (const read of reads) for await (const batch of through(read, encoding)) passages += batch.length;
      return {
        ranges,
        expected: options?.exactCount ? passages : Math.round(passages * Math.max(rows / SAMPLED_ROWS, 1)),
      };
    },
  } satisfies Partial<Feed>;
  // The source's own log still needs what else its feed holds.
  return Object.assign(Object.create(feed) as Feed, stages);
}

/** Converts the HTML in an object, in place. There is none where no field below has any. */
function htmlStage(shapes: Shape[]): Stage | undefined {
  const stages = shapes.flatMap((shape) => {
    const stage = stageOf(shape);
    return stage ? { name: shape.name, stage } : [];
  });
  if (stages.length === 0) return undefined;
  return (object) => {
    if (!(object instanceof Map)) return object;
    for (const { name, stage } of stages) if (object.has(name)) object.set(name, stage(object.get(name)!));
    return object;
  };
}

function stageOf(shape: Shape): Stage | undefined {
  if (shape.node === 'object') {
    const inner = htmlStage(shape.children);
    if (!inner || shape.cardinality === 'one') return inner;
    return (rows) =>
      Array.isArray(rows) || rows instanceof Map ? (rows.forEach((row: ExactJson) => inner(row)), rows) : rows;
  }
  const { field } = shape;
  // The source has applied those that come before.
  const transforms = dropWhile(('transforms' in field && field.transforms) || [], (name) => name !== 'html_to_text');
  if (transforms.length === 0) return undefined;
  const convert: Stage = (value) => {
    if (typeof value === 'string') return transforms.reduce((text, name) => TEXT_TRANSFORMS[name](text), value);
    if (!Array.isArray(value)) return value;
    return 'distinct' in field && field.distinct ? uniq(value.map(convert)) : value.map(convert);
  };
  return convert;
}

function* passagesOf(
  { key, id: rowId }: BuiltDocument,
  row: Members,
  { field, maxCharacters, overlap }: NonNullable<IndexEntry['split']>,
  { id: rule }: Encoding,
): Generator<Built> {
  const idOf = (chunk: number): string => rowId && passageId(rowId, chunk);
  const text = row.get(field);
  const passages: (string | undefined)[] = [];
  for (const passage of typeof text === 'string' ? splitText(text, maxCharacters, overlap) : [undefined]) {
    if (passages.push(passage) <= LIMITS.passages) continue;
    const reason = `"${field}" would give more than ${LIMITS.passages} passages. Raise "maxCharacters".`;
    return yield { key, id: idOf(0), code: 'too_many_passages', field, reason };
  }

  const attribute = rule.from === 'key' ? rule.attribute : undefined;
  const document: Members = attribute === undefined ? row : new Map([[attribute, null], ...row]);
  for (const [chunk, passage] of passages.entries()) {
    if (attribute !== undefined) document.set(attribute, idOf(chunk));
    if (passage !== undefined) document.set(field, passage);
    document.set(CHUNK_FIELD.name, new ExactNumber(`${chunk}`));
    const next = chunk === passages.length - 1 && { next: idOf(chunk + 1) };
    yield { key, id: idOf(chunk), body: Buffer.from(printExact(document)), ...next };
  }
}
