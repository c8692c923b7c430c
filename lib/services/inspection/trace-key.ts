import { compact } from 'es-toolkit';
import type { z } from 'zod';
import { bodyText } from '@/lib/destinations/request';
import type { KeyTrace, traceKey as endpoint } from '@/lib/model/api/inspection';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { differences } from '@/lib/model/documents/difference';
import { isRejection, toKey, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { comparableForm } from '@/lib/model/engines/comparable';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { engineOf } from '@/lib/model/engines/engine-of';
import { keyFields } from '@/lib/model/engines/key-rule';
import { IndexloomError } from '@/lib/model/errors';
import { keyIds, legalIds } from '@/lib/sources/document-id';
import type { Feed } from '@/lib/sources/feed';
import { whyExcluded } from '@/lib/sources/inspect/preview-documents';
import { openSource } from '@/lib/sources/open-source';
import { loadConnection } from '@/lib/store/connections/connections';
import { findInLedger } from '@/lib/store/generations/ledger';
import { pendingAmong } from '@/lib/store/generations/pending-keys';
import { findRejection } from '@/lib/store/monitoring/rejection-inbox';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { requireRole, type Context } from '../context';
import { closing } from '../files/using-source';
import { withKeyParts } from '../rejections/list-rejections';
import { withIndex } from './with-index';

const TRACED_PASSAGES = 500;

type Trace = z.input<typeof endpoint.response>;

interface SourceSide extends Pick<Trace, 'documentId' | 'source' | 'whyNoSource'> {
  /** As Postgres spells it, where there is a row. */
  key: Key;
  unbuildable?: true;
  /** Worth showing only where the index has a document under this id. */
  onlyIfIndexed?: true;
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
    const connection = await loadConnection(store, connectionIds[definition.source]!);
    const sides = await closing(openSource(connection, { purpose: 'trace', rowSecurity }), async (source) =>
      readSourceSides(await source.bind(entry), encoding, typed),
    );

    // An id such as "abc" or "02" among integer keys is that of no row, whatever the source holds.
    const typedId = idAsTyped(plan, entry, encoding, request.key);
    if (typedId && !sides.some(({ documentId }) => documentId === typedId))
      sides.unshift({
        key: typed,
        documentId: typedId,
        source: null,
        whyNoSource: `No row of ${entry.table ?? 'the query'} can have this id.`,
        onlyIfIndexed: true,
      });

    const target = { plan, name: plan.name, staging: false };
    const normalize = comparableForm(engineOf(writer.type), await writer.alteredFields?.(target));
    const ids = compact(sides.map(({ documentId }) => documentId));
    const documents = ids.length > 0 ? await writer.get(target, ids) : [];
    const compared = sides.flatMap(({ onlyIfIndexed, ...side }) => {
      const found = documents.find(({ id }) => id === side.documentId);
      const differing = side.source && found ? differences(normalize(side.source), normalize(found.body)) : [];
      const verdict = verdictOf(side, found !== undefined, differing.length > 0);
      return onlyIfIndexed && !found ? [] : { ...side, verdict, indexed: found?.body ?? null, differences: differing };
    });
    // Of a row's passages, the first that is wrong.
    const side = compared.find(({ verdict }) => verdict !== 'equal') ?? compared[0]!;

    const scope = { pipelineId, destination: request.destination, entry: entryName(entry) };
    const pending = (await pendingAmong(store.db, generation.id, scope.entry, [side.key])).size > 0;
    const rejection = await findRejection(store.db, scope, side.key);

    const listed = side.documentId ? await findInLedger(store.db, generation.id, side.documentId) : undefined;
    return {
      ...side,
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
  if (entry.split) return null;
  if (rule.from === 'key') return keyIds(rule, entry.keyDelimiter)(key);
  // In a shared index the text may be another entry's id, and a time's id may be a number that is not its key.
  if (rule.from === 'none' || plan.entries.length > 1) return null;
  const isKey = keyFields(entry).some(({ name, type }) => name === rule.field && !/^(date|timestamp)$/.test(type));
  return isKey && legalIds(rule)(key[0]!) ? key[0]! : null;
}

async function readSourceSides(feed: Feed, encoding: Encoding, typed: Key): Promise<SourceSide[]> {
  const idOf = async (key: Key): Promise<string | null> => (await feed.ids(encoding, [key])).get(key) ?? null;
  const sides: SourceSide[] = [];
  for await (const batch of feed.build(encoding, { keys: [typed] })) {
    for (const built of batch) {
      const { key, id } = built;
      if (isRejection(built))
        return [
          { key, documentId: id || (await idOf(key)), source: null, whyNoSource: built.reason, unbuildable: true },
        ];
      if (sides.push({ key, documentId: id, source: bodyText(built.body), whyNoSource: null }) === TRACED_PASSAGES)
        return sides;
      if (built.next)
        sides.push({
          key,
          documentId: built.next,
          source: null,
          whyNoSource: 'The text has fewer passages.',
          onlyIfIndexed: true,
        });
    }
  }
  if (sides.length > 0) return sides;
  const whyNoSource =
    (await whyExcluded(feed, typed))?.message ?? `${feed.entry.table ?? 'The query'} has no row with this key.`;
  return [{ key: typed, documentId: await idOf(typed), source: null, whyNoSource }];
}
