// The documents of an index that pass an entry's `query` and filters, in the engine's order or by key.
import { chunk, once } from 'es-toolkit';
import pLimit from 'p-limit';
import { readAhead } from '@/lib/destinations/read-ahead';
import type { IndexedDocument, Reading, Writer, WriteTarget } from '@/lib/destinations/writer';
import { entryName } from '@/lib/model/definition/pipeline';
import { keyParts, toKey, type Key } from '@/lib/model/documents/document';
import { IndexloomError, toReport, type Path } from '@/lib/model/errors';
import type { Feed } from '../feed';
import { ID, type Schema } from './attributes';
import { exclusionOf } from './filters';
import type { Row } from './map-document';
import { membersOf, textIn, valueIn } from './raw-json';
import { RowFile } from './row-file';

/** Pages that are read while the destination works. */
const PAGES_AHEAD = 3;
/** More keys than this are found sooner by reading everything. */
const ASKED_BY_ID = 2000;
const ROWS_AT_ONCE = 100;

export interface Rows {
  /** Whether the key is the document's id, and so is unique. */
  keyedById: boolean;
  all(reading?: Partial<Reading>, pagesAhead?: number): AsyncIterable<Row[]>;
  withKeys(keys: Key[], signal?: AbortSignal): AsyncIterable<Row[]>;
  /** Throws where two rows have one key. */
  readAllKeys(): Promise<void>;
  exclusion(key: Key): Promise<Path | undefined>;
}

/** `closed` ends every read, and frees the disk. */
export function rowsOf(writer: Writer, entry: Feed['entry'], schema: Schema, closed: AbortSignal): Rows {
  const name = entry.table!;
  const excluded = exclusionOf(entry);
  const keyedById = entry.key.length === 1 && [ID, schema.id].includes(entry.key[0]!);

  function membersIn({ id, body }: IndexedDocument): Row['members'] {
    if (body[0] !== '{')
      throw new IndexloomError('no_source', `"${name}" keeps no \`_source\`, so its documents cannot be read.`);
    // An engine may keep the line breaks that it was sent, which can stand only between tokens.
    const members = membersOf(body.includes('\n') || body.includes('\r') ? body.replace(/[\n\r]\s*/g, '') : body);
    return members.has(ID) ? members : members.set(ID, JSON.stringify(id));
  }

  function rowsIn(page: IndexedDocument[]): Row[] {
    return page.flatMap((document) => {
      const members = membersIn(document);
      if (excluded(members)) return [];
      const parts = keyedById ? [document.id] : entry.key.map((column) => keyPart(column, members, document.id));
      return { ...document, key: parts.length > 0 ? toKey(parts) : '', members };
    });
  }

  function keyPart(column: string, members: Row['members'], id: string): string {
    const json = valueIn(members, column);
    if (json !== undefined && !/^[[{]/.test(json)) return textIn(json);
    throw keyError(
      'key_is_null',
      `needs one value in "${column}", and the document ${JSON.stringify(id)} has ${json ? 'several' : 'none'}`,
    );
  }

  function keyError(code: string, fault: string): IndexloomError {
    return new IndexloomError(code, `The key of "${entryName(entry)}" ${fault}.`, {
      remedy: 'Choose attributes that identify a document, or filter out those documents.',
    });
  }

  async function* all({ signal, onTotal }: Partial<Reading> = {}, pagesAhead = PAGES_AHEAD): AsyncGenerator<Row[]> {
    const either = AbortSignal.any([closed, ...(signal ? [signal] : [])]);
    const pages = readAhead(pagesAhead, (left) =>
      writer.read(name, { query: entry.query, signal: AbortSignal.any([either, left]), onTotal }),
    );
    try {
      for await (const page of pages) {
        const rows = rowsIn(page);
        if (rows.length > 0) yield rows;
      }
    } catch (error) {
      throw either.aborted ? either.reason : asSourceError(error, name);
    }
  }

  /** An index cannot be asked for just any key, so it is copied to disk as far as the keys that are wanted. */
  const copy = once(() => {
    closed.throwIfAborted();
    const [file, pages] = [new RowFile(), all({}, 1)];
    closed.addEventListener('abort', () => void pages.return(undefined).finally(() => file.close()));
    return { file, pages, failure: undefined as unknown };
  });
  const inTurn = pLimit(1);

  /** Copies until each key has been seen. Without keys, to the end. */
  const copyUntil = (keys?: Key[], signal?: AbortSignal): Promise<RowFile> =>
    inTurn(async () => {
      const state = copy();
      const unseen = new Set(keys?.filter((key) => !state.file.get(key)));
      while (!keys || unseen.size > 0) {
        signal?.throwIfAborted();
        // After a failure the read has ended, and what it lacks must not be taken to be gone.
        if (state.failure) throw state.failure;
        try {
          const { done, value } = await state.pages.next();
          closed.throwIfAborted();
          if (done) break;
          for (const { key, id, body } of value) {
            if (!keyedById && state.file.get(key))
              throw keyError(
                'key_not_unique',
                `is not unique: several documents have ${keyParts(key).join(', ').slice(0, 200)}`,
              );
            state.file.add(key, id, body);
            unseen.delete(key);
          }
        } catch (error) {
          throw (state.failure = error);
        }
      }
      return state.file;
    });

  /** Finds fewer than there are where the index has routing. It knows no `query`, and may leave out vectors. */
  async function askById(keys: Key[]): Promise<IndexedDocument[]> {
    const isExact =
      keyedById && entry.query === undefined && ![...schema.attributes.values()].some(({ dimensions }) => dimensions);
    if (!isExact) return [];
    const target = { name, staging: false, plan: { name, entries: [] } } as unknown as WriteTarget;
    const ids = keys.map(keyParts).flatMap(([id, other]) => (id && other === undefined ? id : []));
    return writer.get(target, ids).catch((error: unknown) => Promise.reject(asSourceError(error, name)));
  }

  async function* withKeys(keys: Key[], signal?: AbortSignal): AsyncGenerator<Row[]> {
    const left = new Set(keys);
    for (const some of left.size > ASKED_BY_ID ? [] : chunk([...left], ROWS_AT_ONCE)) {
      const documents = await askById(some);
      for (const { id } of documents) left.delete(toKey([id]));
      yield rowsIn(documents);
    }
    if (left.size === 0) return;
    const file = await copyUntil([...left], signal);
    for (const some of chunk([...left], ROWS_AT_ONCE)) {
      closed.throwIfAborted();
      yield rowsIn(some.flatMap((key) => file.get(key) ?? []));
    }
  }

  return {
    keyedById,
    all,
    withKeys,
    readAllKeys: async () => void (await copyUntil()),
    exclusion: async (key) => (await askById([key])).map((document) => excluded(membersIn(document)))[0],
  };
}

/** A missing index would otherwise be taken for the destination's. */
function asSourceError(error: unknown, name: string): unknown {
  return toReport(error).code === 'index_missing' ? noSuchIndex(name) : error;
}

export function noSuchIndex(name: string): IndexloomError {
  return new IndexloomError('table_missing', `The source has no index "${name}".`, {
    remedy: 'Names are taken exactly as written, capitals included.',
  });
}
