import { once } from 'es-toolkit';
import type { Writer } from '@/lib/destinations/writer';
import type { Table } from '@/lib/model/catalog';
import { secretsLeftOut, withAllColumns } from '@/lib/model/definition/all-columns';
import { columnOf, isColumnField } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { leavesOf, shapeOf } from '@/lib/model/definition/shape';
import { keyParts, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { engineOf } from '@/lib/model/engines/engine-of';
import { keyFields } from '@/lib/model/engines/key-rule';
import { assertNoErrors, type Problem } from '@/lib/model/errors';
import { didYouMean } from '@/lib/model/file/nearest';
import { formatCount } from '@/lib/model/format';
import { hasErrors, warningAt } from '@/lib/model/problem';
import { brokenRules } from '@/lib/model/validation/validate-entries';
import { validateForIndexSource } from '@/lib/model/validation/validate-source';
import { ranOutOfTime, type Built, type Cursors, type Feed } from '../feed';
import { hashed } from '../hash';
import { ID, optionsFor, SAMPLED_DEPTH, SAMPLED_DOCUMENTS, survey, tableOfIndex, type Schema } from './attributes';
import { documentMapper, type Row } from './map-document';
import { noSuchIndex, rowsOf } from './rows';

const SAMPLE_TIMEOUT_MS = 20_000;
const NEIGHBOUR_TIMEOUT_MS = 2000;

const NO_CURSORS: Cursors = { names: [], read: async () => ({}), changedSince: async function* () {} };

/** With the key filled in, and the attributes that `allColumns` stands for. */
function completed(written: IndexEntry, table: Table, schema: Schema): Feed['entry'] {
  const { id, attributes } = schema;
  const key = written.key ?? [id];
  // With another key, the old id would stand where the new one goes.
  const columns = table.columns.filter(
    ({ name }) => !(table.engine === 'typesense' && name === id && key.join() !== id),
  );
  const fields = withAllColumns(written, columns).map((field, at) => {
    if (at < (written.fields?.length ?? 0)) return field;
    const options = optionsFor(table.engine, schema, field.name);
    return field.name === '_geo'
      ? { ...field, name: attributes.has('geo') ? 'geo_point' : 'geo' }
      : { ...field, ...(options && { options }) };
  });
  return { ...written, key, fields };
}

export function indexFeed(
  writer: Writer,
  written: IndexEntry,
  existing: ExistingIndex | undefined,
  schema: Schema,
  closed: AbortSignal,
): Feed {
  const name = written.table ?? '';
  const table = tableOfIndex(name, writer.type, existing?.documents ?? 0, schema);
  const entry = completed(written, table, schema);
  const problems: Problem[] = [...validateForIndexSource(written, writer.type)];
  if (!existing && written.table) problems.push({ severity: 'error', ...noSuchIndex(name).report, path: ['table'] });
  if (!hasErrors(problems)) problems.push(...brokenRules(entry));
  const rows = once(() => (assertNoErrors(problems, 'invalid_mapping'), rowsOf(writer, entry, schema, closed)));

  const lonFirst = schema.id === ID && writer.type !== 'meilisearch';
  const mapperOf = (encoding: Encoding, fields = entry.fields): ((row: Row) => Built) =>
    documentMapper({ ...entry, fields }, encoding, (column = '') => ({
      lonFirst,
      inMilliseconds: schema.attributes.get(column)?.inMilliseconds ?? false,
    }));

  async function* mapped(pages: AsyncIterable<Row[]>, encoding: Encoding): AsyncGenerator<Built[]> {
    const map = mapperOf(encoding);
    for await (const page of pages) if (page.length > 0) yield page.map(map);
  }
  async function* slice(offset: number, limit: number, signal?: AbortSignal): AsyncGenerator<Row[]> {
    let seen = 0;
    for await (const page of rows().all({ signal }, 0)) {
      yield page.slice(Math.max(offset - seen, 0), offset + limit - seen);
      if ((seen += page.length) >= offset + limit) return;
    }
  }
  async function keysIn(pages: AsyncIterable<Row[]>): Promise<Key[]> {
    const keys: Key[] = [];
    for await (const page of pages) keys.push(...page.map(({ key }) => key));
    return keys;
  }
  const build: Feed['build'] = (encoding, selection, signal) => {
    if ('keys' in selection) return mapped(rows().withKeys(selection.keys, signal), encoding);
    return mapped(
      'limit' in selection ? slice(selection.offset, selection.limit, signal) : rows().all({ signal }),
      encoding,
    );
  };
  const firstKeys = once(() => keysIn(slice(0, SAMPLED_DOCUMENTS, AbortSignal.timeout(NEIGHBOUR_TIMEOUT_MS))));

  return {
    entry,
    problems,
    index: { address: writer.address, names: [name, existing?.physicalName ?? name] },
    secretColumns: secretsLeftOut(written, table.columns),
    hasPlainKey: true,
    cursors: { ...NO_CURSORS, check: () => [], unfollowed: [] },
    clocks: async () => NO_CURSORS,
    unfollowed: async () => [],
    check: async () =>
      hasErrors(problems) ? problems : [...problems, ...(await unknownAttributes(writer, entry, schema, closed))],
    async assertUnique({ id }) {
      if (entry.key.length > 0 && !rows().keyedById) await rows().readAllKeys();
      if (id.from !== 'field' || keyFields(entry).some((field) => field.name === id.field)) return;
      const field = entry.fields.find((one) => one.name === id.field);
      if (field && isColumnField(field))
        await rowsOf(writer, { ...entry, key: [columnOf(field)] }, schema, closed).readAllKeys();
    },
    async ranges(_, { exactCount } = {}) {
      let expected = existing?.documents ?? 0;
      if (exactCount) {
        expected = 0;
        for await (const page of rows().all()) expected += page.length;
      } else if (entry.query !== undefined) {
        for await (const page of rows().all({ onTotal: (total) => (expected = total) }, 0)) if (page) break;
      }
      return { ranges: [{}], expected };
    },
    build,
    async *hashes(encoding, range, signal) {
      for await (const batch of build(encoding, range, signal)) yield batch.map((built) => hashed(built, encoding));
    },
    existing: async (keys) => new Set(await keysIn(rows().withKeys(keys))),
    async ids(encoding, keys) {
      const { id: rule } = encoding;
      const fields = rule.from === 'field' ? keyFields(entry).filter((field) => field.name === rule.field) : [];
      if (rule.from === 'none' || (rule.from === 'field' && fields.length === 0)) return new Map();
      const map = mapperOf(encoding, fields);
      const idOf = (key: Key): string =>
        map({ key, id: '', body: '', members: new Map([[entry.key[0]!, JSON.stringify(keyParts(key)[0])]]) }).id;
      const fitting = keys.filter((key) => keyParts(key).length === entry.key.length);
      return new Map(fitting.map((key) => [key, idOf(key)] as const).filter(([, id]) => id));
    },
    first: (encoding, limit, timeoutMs) =>
      mapped(slice(0, limit, timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined), encoding),
    sample: (atEachEnd) => keysIn(slice(0, 2 * atEachEnd, AbortSignal.timeout(SAMPLE_TIMEOUT_MS))),
    async neighbour(key, side) {
      const keys = await firstKeys().catch((error: unknown): Key[] | Promise<never> =>
        ranOutOfTime(error) ? [] : Promise.reject(error),
      );
      return keys.includes(key) ? keys[keys.indexOf(key) + (side === '<' ? -1 : 1)] : undefined;
    },
    exclusion: (key) => rows().exclusion(key),
    explain: async () => ({
      sql: typeof entry.query === 'object' ? JSON.stringify(entry.query, null, 2) : (entry.query ?? ''),
      plan: `${engineOf(writer.type).label} gives ${entry.query === undefined ? 'all' : 'the matching'} documents of ${name} in one read. The worker filters and maps them.`,
    }),
  };
}

/** An index need not declare an attribute, so one that was not seen may still be there. */
async function unknownAttributes(
  writer: Writer,
  entry: Feed['entry'],
  known: Schema,
  signal: AbortSignal,
): Promise<Problem[]> {
  const schema = { ...known, attributes: structuredClone(known.attributes) };
  await survey(writer, entry, schema, signal, SAMPLED_DOCUMENTS, SAMPLED_DEPTH);
  const names = [ID, ...schema.attributes.keys()];
  const uses = [
    ...entry.key.map((column, at) => ({ column, path: ['key', at] })),
    ...(entry.filters ?? []).flatMap((filter, at) =>
      'column' in filter ? { column: filter.column, path: ['filters', at, 'column'] } : [],
    ),
    ...leavesOf(shapeOf(entry.fields)).flatMap(({ field, path }) =>
      isColumnField(field) ? { column: columnOf(field), path } : [],
    ),
  ];
  return uses.flatMap(({ column, path }) => {
    if (names.includes(column) || column === schema.id || column.split('.').length > SAMPLED_DEPTH + 1) return [];
    const message = `"${entry.table}" does not declare "${column}", and none of its first ${formatCount(SAMPLED_DOCUMENTS)} documents has it`;
    return warningAt(path, 'column_missing', message, didYouMean(column, names));
  });
}
