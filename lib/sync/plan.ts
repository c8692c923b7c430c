// The one planner. Runs, previews and checks all come here, so what they show is what gets indexed.
import { omit } from 'es-toolkit';
import { entryName } from '@/lib/model/definition/pipeline';
import type {
  EngineDefinition,
  ExistingIndex,
  IndexPlan,
  IndexTarget,
  MappedEntry,
} from '@/lib/model/engines/definition';

export interface Planned {
  plan: IndexPlan;
  existing: ExistingIndex | undefined;
}

/**
 * Plans an index from its entries as the source completed them, and from what the engine holds under its name now:
 * an existing index can decide what the ids are. The plan's `problems` are for the caller to report.
 */
export async function planIndex(
  engine: EngineDefinition,
  target: IndexTarget,
  inspect: (name: string) => Promise<ExistingIndex | undefined>,
): Promise<Planned> {
  const existing = engine.stores ? await inspect(target.name) : undefined;
  return { plan: engine.plan({ ...target, entries: target.entries.map(writtenOut) }, existing), existing };
}

/** What `allColumns` found becomes plain fields, so that a column added later cannot reach this plan. */
function writtenOut(entry: MappedEntry): MappedEntry {
  // Only the source fills in the key. Without one, the entry may not have been completed.
  return { ...(entry.key ? omit(entry, ['allColumns', 'exclude']) : entry), name: entryName(entry) };
}
