import { deburr, snakeCase } from 'es-toolkit';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { allEntries } from '@/lib/model/definition/variants';
import { indexName } from '@/lib/model/engines/index-targets';
import { waitForLock } from '@/lib/store/monitoring/try-lock';
import { indexOwners } from '@/lib/store/schema/generations';
import type { Db } from '@/lib/store/store';
import { atomically, requireRole, type Context } from '../context';
import { newestDefinitions } from './check-index-names';
import { getPipeline, savePipeline, type SavedPipeline } from './manage-pipelines';

/** Two pipelines cannot own one index, so the copy's indexes are named after the copy, with a number if need be. */
export function duplicatePipeline(caller: Context, id: string, name: string): Promise<SavedPipeline> {
  requireRole(caller, 'editor');
  return atomically(caller, async (context) => {
    // Two copies that are made at once would find the same prefix free.
    await waitForLock(context.store.db, 'duplicate');
    const { definition, version } = await getPipeline(context, id);
    const taken = await takenIndexNames(context.store.db);
    const base = snakeCase(deburr(name).replace(/[^A-Za-z0-9]/g, ' ')) || 'copy';
    const copyWith = (prefix: string): Pipeline => ({ ...withPrefix(definition, prefix), name });
    let copy = copyWith(base);
    for (let nth = 2; indexNames(copy).some((index) => taken.has(index)); nth += 1) copy = copyWith(`${base}_${nth}`);
    return savePipeline(context, { definition: copy, note: `Copied from version ${version} of "${definition.name}".` });
  });
}

function withPrefix(definition: Pipeline, indexPrefix: string): Pipeline {
  return {
    ...definition,
    destinations: definition.destinations.map(({ adopt, ...destination }) => ({ ...destination, indexPrefix })),
    indexes: definition.indexes.map((entry) => ({
      ...entry,
      index:
        entry.index &&
        `${indexPrefix}_${typeof entry.index === 'string' ? entry.index : entry.index.env.toLowerCase()}`,
    })),
  };
}

/** Mapped now, or written before. On any destination, since two connections may reach one engine. */
async function takenIndexNames(db: Db): Promise<Set<string>> {
  const mapped = await newestDefinitions(db);
  const owned = await db.select({ name: indexOwners.indexName }).from(indexOwners);
  return new Set([...mapped.flatMap(indexNames), ...owned.map(({ name }) => name.toLowerCase())]);
}

/** In lower case, so that names which some engine takes for one are one. */
function indexNames({ source, destinations, indexes }: Pipeline): string[] {
  return destinations.flatMap(({ indexPrefix }) => {
    const prefix = (typeof indexPrefix === 'string' && indexPrefix.trim()) || source;
    return allEntries({ indexes }, process.env).map((entry) =>
      indexName(entry, { type: 'stdout', prefix }).toLowerCase(),
    );
  });
}
