import { intersection, uniq } from 'es-toolkit';
import type { ChangeReport, Cost, EntryChanges } from '@/lib/model/api/releases';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { withoutRouting } from '@/lib/model/definition/routing';
import { asWritten, entriesNamed } from '@/lib/model/definition/variants';
import { isKeyless } from '@/lib/model/engines/key-rule';
import { mayRebuild } from '@/lib/model/engines/work';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import type { Feed, Source } from '@/lib/sources/feed';
import { openSource } from '@/lib/sources/open-source';
import { loadConnection } from '@/lib/store/connections/connections';
import { currentIndexes, readPlan, type CurrentIndex } from '@/lib/store/monitoring/current-indexes';
import { getPipeline, loadVersion } from '@/lib/store/pipelines/pipelines';
import type { Store } from '@/lib/store/store';
import { requireRole, type Context } from '../context';
import { connectionNames, resolveSource, type Connections } from '../files/connections';
import { storedConnections } from '../files/stored-connections';
import { assertMayReference } from '../pipelines/assert-may-reference';
import { compareDocuments } from './compare-documents';
import { costsOf } from './costs';

interface Proposal {
  /** Absent for a pipeline that has not been saved. */
  pipelineId: string | undefined;
  definition: Pipeline;
  connections: Connections;
}

interface Scope {
  /** The entries to compare. By default, those whose documents the edit may change. */
  entries?: string[];
  all?: boolean;
}

export async function previewChanges(
  context: Context,
  pipelineId: string,
  { definition, index, all }: { definition: Pipeline; index?: string; all?: boolean },
): Promise<ChangeReport> {
  requireRole(context, 'editor');
  await getPipeline(context.store.db, pipelineId);
  await assertMayReference(context, definition);
  const connections = await storedConnections(context.store, connectionNames(definition));
  return changesOf(
    context.store,
    { pipelineId, definition, connections },
    { entries: index === undefined ? undefined : [index], all },
  );
}

/** What a definition does to the documents that serve, and what it costs. It writes nothing. */
export async function changesOf(
  store: Store,
  proposal: Proposal,
  { entries, all = false }: Scope,
): Promise<ChangeReport> {
  const { pipelineId, definition, connections } = proposal;
  const costs = await costsOf(store.db, pipelineId, definition, connections);
  const serving = pipelineId === undefined ? [] : await currentIndexes(store.db, [pipelineId]);
  const wanted =
    entries ?? costs.filter(({ work, exists }) => exists && mayRebuild(work)).flatMap((cost) => cost.entries);
  const indexes: EntryChanges[] = [];
  for (const entry of uniq(wanted).flatMap((name) => entriesNamed(definition, name, process.env))) {
    const index = entryName(entry);
    const built = serving.find((one) => one.entries.some(({ name }) => name === index));
    const nothing = {
      index,
      servingVersion: built?.version ?? null,
      sampled: !all,
      compared: 0,
      added: 0,
      removed: 0,
      changed: 0,
      fields: [],
      examples: [],
    };
    try {
      indexes.push({ ...nothing, ...(await compareEntry(store, proposal, entry, built, all)) });
    } catch (error) {
      // An entry that was asked for by name must be compared. For the others the cost is still worth knowing.
      const isTimeout = error instanceof DOMException;
      if (!isTimeout && (entries || !(error instanceof IndexloomError))) throw error;
      indexes.push({
        ...nothing,
        caveat: `The documents could not be compared. ${isTimeout ? 'The sample took too long.' : error.message}`,
      });
    }
  }
  // One changed document in the sample is all that the pass would look for.
  const changing = indexes
    .filter(({ added, removed, changed }) => added + removed + changed > 0)
    .map(({ index }) => index);
  const decided = (cost: Cost): Cost =>
    cost.work === 'pass' && intersection(cost.entries, changing).length > 0 ? { ...cost, work: 'rebuild' } : cost;
  return { indexes, costs: costs.map(decided) };
}

async function compareEntry(
  store: Store,
  { definition, connections }: Proposal,
  entry: IndexEntry,
  built: CurrentIndex | undefined,
  all: boolean,
): Promise<Partial<EntryChanges>> {
  const open: Source[] = [];
  async function bind(connection: ResolvedConnection, { rowSecurity }: Pipeline, which: IndexEntry): Promise<Feed> {
    const source = openSource(connection, { purpose: 'changes', rowSecurity });
    open.push(source);
    return source.bind(withoutRouting(which));
  }
  async function bindServing({ id, pipelineId, version }: CurrentIndex): Promise<Feed> {
    const then = await loadVersion(store.db, pipelineId, version);
    const old = (await readPlan(store.db, id))!.entries.find((one) => entryName(one) === entryName(entry))!;
    return bind(await loadConnection(store, then.connectionIds[then.definition.source]!), then.definition, old);
  }
  try {
    const [after, before] = await Promise.all([
      bind(resolveSource(definition, connections), definition, entry),
      built && bindServing(built),
    ]);
    assertNoErrors(asWritten(definition, after.entry, after.problems));
    const misfit = before?.problems.find(({ severity }) => severity === 'error');
    if (misfit)
      return {
        caveat: `The version that serves no longer fits the source, so it cannot be compared: ${misfit.message}`,
      };
    if ([after, before].some((feed) => feed && isKeyless(feed.entry)))
      return { caveat: 'Rows with no key cannot be compared.' };
    return await compareDocuments(before, after, all);
  } finally {
    await Promise.all(open.map((source) => source.close()));
  }
}
