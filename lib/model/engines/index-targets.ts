import type { EngineType } from '../connections/connection';
import type { Destination } from '../definition/destination';
import { entryName } from '../definition/pipeline';
import { withoutRouting } from '../definition/routing';
import type { Problem } from '../errors';
import { errorAt } from '../problem';
import type { EngineDefinition, IndexTarget, MappedEntry } from './definition';
import { engineOf } from './engine-of';

export interface Naming {
  type: EngineType;
  /** The destination's resolved `indexPrefix`, or the source connection's name when that is empty or absent. */
  prefix: string;
}

export function indexName(entry: MappedEntry, { type, prefix }: Naming): string {
  if (typeof entry.index === 'string') return entry.index;
  const legal = `${prefix.trim()}_${entryName(entry)}`.replace(/[^A-Za-z0-9_-]/gu, '_');
  return engineOf(type).foldName(legal.replace(/^[_-]+|[_-]+$/g, ''));
}

/** The variant as this engine is sent it. */
export function entryFor(engine: EngineDefinition | undefined, entry: MappedEntry): MappedEntry {
  return engine?.routes ? entry : withoutRouting(entry);
}

/** Groups the enabled variants by the index that they fill. Problems' paths start at a position in `entries`. */
export function indexTargets(
  entries: MappedEntry[],
  destination: Destination,
  naming: Naming,
): { targets: IndexTarget[]; problems: Problem[] } {
  const engine = engineOf(naming.type);
  const targets = new Map<string, IndexTarget>();
  const problems: Problem[] = [];
  for (const [position, entry] of entries.entries()) {
    if (entry.enabled === false) continue;
    const name = indexName(entry, naming);
    const path = [position, entry.index === undefined ? 'name' : 'index'];
    const rule = name === '' ? 'hold a letter or a digit from A to Z or 0 to 9' : engine.nameRule(name);
    if (rule) {
      const message = `"${name}" cannot name an index in ${engine.label}: a name must ${rule}.`;
      problems.push(errorAt(path, 'illegal_index_name', message, 'Set `index` to a name that the engine accepts.'));
    }
    const target = targets.get(name) ?? { name, destination, entries: [] };
    const [first] = target.entries;
    if (first && (first.index === undefined || entry.index === undefined)) {
      const message = `"${entryName(first)}" and "${entryName(entry)}" would both fill the index "${name}".`;
      const remedy = 'Rename one of them, or set the same `index` on both to share it on purpose.';
      problems.push(errorAt(path, 'index_name_collision', message, remedy));
    }
    target.entries.push(entryFor(engine, entry));
    targets.set(name, target);
  }
  return { targets: [...targets.values()], problems };
}
