import { openWriter } from '@/lib/destinations/open-writer';
import type { EntryRequest, InspectedIndex } from '@/lib/model/api/mappings';
import type { Destination } from '@/lib/model/definition/destination';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { entriesNamed } from '@/lib/model/definition/variants';
import { toKey } from '@/lib/model/documents/document';
import type { Explanation, Preview, RowCheck } from '@/lib/model/documents/preview';
import { indexName } from '@/lib/model/engines/index-targets';
import { IndexloomError } from '@/lib/model/errors';
import { checkRows } from '@/lib/sources/inspect/check-rows';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import { findIndexOwner } from '@/lib/store/generations/index-owners';
import { requireRole, type Context } from '../context';
import { connectionNames, namingOf, resolveEngine, resolveSource } from '../files/connections';
import { planFeed, type PlannedFeed } from '../files/plan-entry';
import { storedConnections } from '../files/stored-connections';
import { closing } from '../files/using-source';
import { assertMayReference } from '../pipelines/assert-may-reference';
import { usingWarmSource } from './using-warm-source';

export function previewMapping(
  context: Context,
  { key, ...request }: EntryRequest & { key?: string[] },
): Promise<Preview> {
  return readEntry(context, request, async ({ feed, encoding, caveat }) => ({
    ...(await previewDocuments(feed, encoding, { key: key && toKey(key) })),
    caveat,
  }));
}

export function explainMapping(context: Context, request: EntryRequest): Promise<Explanation> {
  return readEntry(context, request, ({ feed, encoding }) => feed.explain(encoding));
}

export function checkMappingRows(context: Context, request: EntryRequest): Promise<RowCheck> {
  return readEntry(context, request, ({ feed, encoding }) => checkRows(feed, encoding));
}

export async function getExistingIndex(context: Context, request: Required<EntryRequest>): Promise<InspectedIndex> {
  requireRole(context, 'editor');
  const destination = destinationOf(request, request.destination);
  await assertMayReference(context, { ...request.definition, destinations: [destination] });
  const connections = await storedConnections(context.store, [destination.connection]);
  const name = indexName(entryOf(request), namingOf(request.definition, destination, connections));
  return closing(openWriter(resolveEngine(destination, connections)), async (writer) => {
    const owner = await findIndexOwner(context.store.db, { address: writer.address, indexName: name });
    return { name, existing: (await writer.inspect(name)) ?? null, owner: owner ?? null };
  });
}

/** Binds one entry of an unsaved definition to its source, in the encoding of the destination asked for. */
async function readEntry<Result>(
  context: Context,
  request: EntryRequest,
  read: (planned: PlannedFeed) => Promise<Result>,
): Promise<Result> {
  requireRole(context, 'editor');
  const { definition } = request;
  const entry = entryOf(request);
  const destination = request.destination === undefined ? undefined : destinationOf(request, request.destination);
  // A prefix names the index that the engine is asked about, and the answer may quote that name.
  await assertMayReference(context, { ...definition, destinations: destination ? [destination] : [] });
  const connections = await storedConnections(context.store, connectionNames(definition));
  return usingWarmSource(resolveSource(definition, connections), definition.rowSecurity, async (source) =>
    read(await planFeed(source, definition, connections, { entry, destination })),
  );
}

/** The name of an entry with `forEach` stands for its first variant. */
function entryOf({ definition, index }: EntryRequest): IndexEntry {
  return entriesNamed(definition, index, process.env)[0] ?? missing(`index called "${index}"`);
}

function destinationOf({ definition }: EntryRequest, name: string): Destination {
  return definition.destinations.find(({ connection }) => connection === name) ?? missing(`destination "${name}"`);
}

function missing(what: string): never {
  throw new IndexloomError('not_found', `The definition has no ${what}.`);
}
