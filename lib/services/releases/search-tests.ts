import type { Tested } from '@/lib/model/api/releases';
import { entryName, type IndexEntry, type Pipeline, type PipelineFile } from '@/lib/model/definition/pipeline';
import { entriesChanged, type Version } from '@/lib/model/definition/rebuilds';
import { enabledEntries } from '@/lib/model/definition/variants';
import { IndexloomError } from '@/lib/model/errors';
import { listConnections } from '@/lib/store/connections/connections';
import { recordTests } from '@/lib/store/generations/releases';
import { currentIndexes, type CurrentIndex } from '@/lib/store/monitoring/current-indexes';
import { findPipeline, loadVersion, versionsOf } from '@/lib/store/pipelines/pipelines';
import type { Store } from '@/lib/store/store';
import { runTests } from '@/lib/sync/generation/search-tests';
import { requireRole, type Context } from '../context';
import { withIndex } from '../inspection/with-index';

export async function runSearchTests(context: Context, pipelineId: string): Promise<Tested> {
  requireRole(context, 'editor');
  const newest = await loadVersion(context.store.db, pipelineId);
  return testIndexes(context.store, pipelineId, newest.definition, newest);
}

export async function testFile(context: Context, { pipeline }: PipelineFile): Promise<Tested> {
  requireRole(context, 'editor');
  const stored = await findPipeline(context.store.db, pipeline.name);
  if (stored) return testIndexes(context.store, stored.id, pipeline);
  throw new IndexloomError('not_found', `There is no pipeline called "${pipeline.name}", so no index serves it.`, {
    remedy: 'Run the file first.',
  });
}

/** With `saved`, health learns the outcome for the indexes that have that version's mapping. */
async function testIndexes(store: Store, pipelineId: string, definition: Pipeline, saved?: Version): Promise<Tested> {
  const serving = await currentIndexes(store.db, [pipelineId]);
  const versions = await versionsOf(store.db, serving);
  const connections = await listConnections(store.db);
  const tested = enabledEntries(definition).filter(({ tests }) => tests?.length);
  const indexes: Tested['indexes'] = [];
  for (const { connection: destination } of definition.destinations) {
    if (connections.find(({ name }) => name === destination)?.settings.type === 'stdout') continue;
    const built = serving.filter((one) => one.destination === destination);
    const isIn = (one: CurrentIndex) => (entry: IndexEntry) =>
      one.entries.some(({ name }) => name === entryName(entry));
    const absent = tested.find((entry) => !built.some((one) => isIn(one)(entry)));
    if (absent) {
      const message = `No index serves "${entryName(absent)}" in "${destination}", so its tests cannot be run.`;
      throw new IndexloomError('not_loaded', message, { remedy: 'Run a full load first.' });
    }
    for (const one of built) {
      const entries = tested.filter(isIn(one));
      const address = { pipelineId, destination, index: one.indexName };
      const results = entries.length > 0 ? await withIndex(store, address, (index) => runTests(index, entries)) : [];
      if (results.length > 0) indexes.push({ destination, index: one.indexName, results });
      const then = versions.find(({ version }) => version === one.version)!;
      const outdated = saved && entriesChanged(then, saved, destination);
      if (outdated && !one.entries.some(({ name }) => outdated.includes(name)))
        await recordTests(store.db, one.id, results);
    }
  }
  return { passed: indexes.every(({ results }) => results.every(({ failure }) => !failure)), indexes };
}
