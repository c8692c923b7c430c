import { compact, uniq } from 'es-toolkit';
import type { z } from 'zod';
import type { KeyTrace, traceKey as endpoint } from '@/lib/model/api/inspection';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { differences } from '@/lib/model/documents/difference';
import { isRejection, toKey, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { engineOf } from '@/lib/model/engines/engine-of';
import { keyFields } from '@/lib/model/engines/key-rule';
import { IndexloomError } from '@/lib/model/errors';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import { buildDocuments } from '@/lib/sources/postgres/build/build-documents';
import { keyIds, legalIds } from '@/lib/sources/postgres/build/document-id';
import { idsOfKeys } from '@/lib/sources/postgres/build/ids-of-keys';
import { previewDocuments } from '@/lib/sources/postgres/check/preview-documents';
import type { Database } from '@/lib/sources/postgres/connection/database';
import { findInLedger } from '@/lib/store/generations/ledger';
import { pendingAmong } from '@/lib/store/generations/pending-keys';
import { findRejection } from '@/lib/store/monitoring/rejection-inbox';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { withSource } from '../connections/with-source';
import { requireRole, type Context } from '../context';
import { withKeyParts } from '../rejections/list-rejections';
import { withIndex } from './with-index';

type Trace = z.input<typeof endpoint.response>;

interface SourceSide extends Pick<Trace, 'documentId' | 'source' | 'whyNoSource'> {
  /** As Postgres spells it, where there is a row. */
  key: Key;
  unbuildable?: true;
}

/** Builds with the mapping that loaded the index, so that an edit which has not been run is no difference. */
export async function traceKey(context: Context, pipelineId: string, request: KeyTrace): Promise<Trace> {
  requireRole(context, 'editor');
  const { store } = context;
  return withIndex(store, { ...request, pipelineId }, async ({ generation, plan, writer }) => {
    const [entry, encoding] = chooseEntry(plan, request);
    const { definition, connectionIds } = await loadVersion(store.db, pipelineId, generation.version);
    const { rowSecurity } = (await loadVersion(store.db, pipelineId)).definition;
    const typed = toKey(request.key);
    const read = await withSource(store, { id: connectionIds[definition.source]!, purpose: 'trace' }, (source) =>
      readSourceSide(source.under(rowSecurity), entry, encoding, typed),
    );
    const typedId = idAsTyped(plan, entry, encoding, request.key);
    const ids = uniq(compact([read.documentId, typedId]));
    const documents = ids.length > 0 ? await writer.get({ plan, name: plan.name, staging: false }, ids) : [];
    // An id such as "abc" or "02" among integer keys is that of no row, whatever the source holds.
    const stray = documents.find(({ id }) => id === typedId && id !== read.documentId);
    const found = stray ?? documents.find(({ id }) => id === read.documentId);
    const side: SourceSide = stray
      ? { key: typed, documentId: stray.id, source: null, whyNoSource: `No row of ${entry.table} can have this id.` }
      : read;

    const scope = { pipelineId, destination: request.destination, entry: entryName(entry) };
    const pending = (await pendingAmong(store.db, generation.id, scope.entry, [side.key])).size > 0;
    const rejection = await findRejection(store.db, scope, side.key);

    const listed = side.documentId ? await findInLedger(store.db, generation.id, side.documentId) : undefined;
    const engine = engineOf(writer.type);
    const differing =
      side.source && found ? differences(engine.normalize(side.source), engine.normalize(found.body)) : [];
    return {
      ...side,
      verdict: verdictOf(side, found !== undefined, differing.length > 0),
      indexed: found?.body ?? null,
      differences: differing,
      pending,
      written: listed?.hash ? listed : null,
      rejection: rejection ? withKeyParts(rejection) : null,
    };
  });
}

function verdictOf({ source, unbuildable }: SourceSide, indexed: boolean, differs: boolean): Trace['verdict'] {
  if (unbuildable) return 'unbuildable';
  if (source === null) return indexed ? 'extra' : 'absent';
  if (!indexed) return 'missing';
  return differs ? 'stale' : 'equal';
}

function chooseEntry({ name, entries, encodings }: IndexPlan, request: KeyTrace): [IndexEntry, Encoding] {
  const names = entries.map(entryName);
  const position = request.entry === undefined && names.length === 1 ? 0 : names.indexOf(request.entry ?? '');
  const [entry, encoding] = [entries[position], encodings[position]];
  if (!entry || !encoding) {
    throw new IndexloomError(
      'invalid_request',
      `"entry" must name one of the entries of ${name}: ${names.join(', ')}.`,
    );
  }
  if (entry.key?.length === request.key.length) return [entry, encoding];
  const columns = entry.key?.length ? `the key (${entry.key.join(', ')}), so give one value for each column` : 'no key';
  throw new IndexloomError('invalid_request', `${entryName(entry)} has ${columns}.`);
}

/** The id that the key's text gives as it stands, without Postgres reading it as a value of the key's type. */
function idAsTyped(plan: IndexPlan, entry: IndexEntry, { id: rule }: Encoding, key: string[]): string | null {
  if (rule.from === 'key') return keyIds(rule, entry.keyDelimiter)(key);
  // In a shared index the text may be another entry's id, and a time's id may be a number that is not its key.
  if (rule.from === 'none' || plan.entries.length > 1) return null;
  const isKey = keyFields(entry).some(({ name, type }) => name === rule.field && !/^(date|timestamp)$/.test(type));
  return isKey && legalIds(rule)(key[0]!) ? key[0]! : null;
}

async function readSourceSide(
  source: Database,
  entry: IndexEntry,
  encoding: Encoding,
  typed: Key,
): Promise<SourceSide> {
  const bound = await bindEntry(source, entry);
  const idOf = async (key: Key): Promise<string | null> =>
    (await idsOfKeys(source, bound, encoding, [key])).get(key) ?? null;
  for await (const [built] of buildDocuments(source, bound, encoding, { keys: [typed] })) {
    if (!built) continue;
    const { key, id } = built;
    if (!isRejection(built))
      return { key, documentId: id, source: Buffer.from(built.body).toString(), whyNoSource: null };
    return { key, documentId: id || (await idOf(key)), source: null, whyNoSource: built.reason, unbuildable: true };
  }
  const [row] = (await previewDocuments(source, bound, encoding, { key: typed })).documents;
  const whyNoSource = row?.excluded?.message ?? `${entry.table} has no row with this key.`;
  return { key: typed, documentId: await idOf(typed), source: null, whyNoSource };
}
