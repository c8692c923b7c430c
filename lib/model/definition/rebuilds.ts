// Whether an index must be built again. Runs act on this answer and health reports it, so the two cannot disagree.
import { difference, intersection } from 'es-toolkit';
import { entriesToRebuild } from './changes';
import { entryName, type Pipeline } from './pipeline';
import { enabledEntries } from './variants';

export interface Version {
  version: number;
  definition: Pipeline;
  connectionIds: Record<string, string>;
}

/** The entries whose documents or mapping differ between two versions: in one of `now`'s destinations, or in any. */
export function entriesChanged(then: Version, now: Version, destination?: string): string[] {
  if (then.version === now.version) return [];
  const only = destination && (now.connectionIds[destination] ?? destination);
  return entriesToRebuild(byConnectionId(then, only), byConnectionId(now, only));
}

/** The entries that some destination lacks, or has from a version that made different documents. */
export function outdatedEntries(
  newest: Version,
  indexes: { version: number; destination: string; entryNames: string[] }[],
  builtFrom: Version[],
): string[] {
  const all = enabledEntries(newest.definition).map(entryName);
  const outdated = newest.definition.destinations.flatMap(({ connection }) => {
    const fresh = builtFrom.flatMap((then) => {
      const built = indexes.filter(
        ({ version, destination }) => version === then.version && destination === connection,
      );
      const names = built.flatMap(({ entryNames }) => entryNames);
      return names.length > 0 ? difference(names, entriesChanged(then, newest, connection)) : [];
    });
    return difference(all, fresh);
  });
  return intersection(all, outdated);
}

/** With ids for names and prefixes written out, so that renaming a connection is no change. */
function byConnectionId({ definition, connectionIds }: Version, only: string | undefined): Pipeline {
  const idOf = (name: string): string => connectionIds[name] ?? name;
  const destinations = definition.destinations.map((destination) => ({
    ...destination,
    connection: idOf(destination.connection),
    indexPrefix: destination.indexPrefix || definition.source,
  }));
  return {
    ...definition,
    source: idOf(definition.source),
    destinations: destinations.filter(({ connection }) => !only || connection === only),
  };
}
