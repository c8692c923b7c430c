import { openWriter } from '@/lib/destinations/open-writer';
import type { EntryRequest, InspectedIndex } from '@/lib/model/api/mappings';
import { resolveConnection } from '@/lib/model/connections/resolve';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { toKey } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { Explanation, Preview, RowCheck } from '@/lib/model/documents/preview';
import { indexName } from '@/lib/model/engines/index-targets';
import { IndexloomError } from '@/lib/model/errors';
import type { BoundEntry } from '@/lib/sources/postgres/catalog/bound-entry';
import { checkRows } from '@/lib/sources/postgres/check/check-rows';
import { explainEntry } from '@/lib/sources/postgres/check/explain-entry';
import { previewDocuments } from '@/lib/sources/postgres/check/preview-documents';
import type { Database } from '@/lib/sources/postgres/connection/database';
import { findIndexOwner } from '@/lib/store/generations/index-owners';
import { requireRole, type Context } from '../context';
import { connectionNames, engineConnection, namingOf, resolveSource } from '../files/connections';
import { bindOrThrow, encodingOf } from '../files/plan-entry';
import { storedConnections } from '../files/stored-connections';
import { assertMayReference } from '../pipelines/assert-may-reference';
import { usingWarmSource } from './using-warm-source';

export function previewMapping(
  context: Context,
  { key, ...request }: EntryRequest & { key?: string[] },
): Promise<Preview> {
  return readEntry(context, request, async (source, bound, encoding, caveat) => ({
    ...(await previewDocuments(source, bound, encoding, { key: key && toKey(key) })),
    caveat,
  }));
}

export function explainMapping(context: Context, request: EntryRequest): Promise<Explanation> {
  return readEntry(context, request, (source, bound, encoding) => explainEntry(source, bound, encoding));
}

export function checkMappingRows(context: Context, request: EntryRequest): Promise<RowCheck> {
  return readEntry(context, request, (source, bound, encoding) => checkRows(source, bound, encoding));
}

export async function getExistingIndex(context: Context, request: Required<EntryRequest>): Promise<InspectedIndex> {
  requireRole(context, 'editor');
  const destination = destinationOf(request, request.destination);
  await assertMayReference(context, [destination]);
  const connections = await storedConnections(context.store, [destination.connection]);
  const name = indexName(entryOf(request), namingOf(request.definition, destination, connections));
  const writer = openWriter(
    resolveConnection(destination.connection, engineConnection(destination, connections), process.env),
  );
  try {
    const owner = await findIndexOwner(context.store.db, { address: writer.address, indexName: name });
    return { name, existing: (await writer.inspect(name)) ?? null, owner: owner ?? null };
  } finally {
    await writer.close();
  }
}

/** Binds one entry of an unsaved definition to its source, in the encoding of the destination asked for. */
async function readEntry<Result>(
  context: Context,
  request: EntryRequest,
  read: (source: Database, bound: BoundEntry, encoding: Encoding, caveat?: string) => Promise<Result>,
): Promise<Result> {
  requireRole(context, 'editor');
  const { definition } = request;
  const entry = entryOf(request);
  const destination = request.destination === undefined ? undefined : destinationOf(request, request.destination);
  // A prefix names the index that the engine is asked about, and the answer may quote that name.
  if (destination) await assertMayReference(context, [destination]);
  const connections = await storedConnections(context.store, connectionNames(definition));
  return usingWarmSource(resolveSource(definition, connections), async (warm) => {
    const source = warm.under(definition.rowSecurity);
    const bound = await bindOrThrow(source, definition, entry);
    const { encoding, caveat } = await encodingOf(source, definition, connections, { entry, destination }, bound);
    return read(source, bound, encoding, caveat);
  });
}

function entryOf({ definition, index }: EntryRequest): IndexEntry {
  return definition.indexes.find((entry) => entryName(entry) === index) ?? missing(`index called "${index}"`);
}

function destinationOf({ definition }: EntryRequest, name: string): Destination {
  return definition.destinations.find(({ connection }) => connection === name) ?? missing(`destination "${name}"`);
}

function missing(what: string): never {
  throw new IndexloomError('not_found', `The definition has no ${what}.`);
}
