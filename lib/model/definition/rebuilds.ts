import { entriesToRebuild } from './changes';
import { enabledEntries, entryName, type Pipeline } from './pipeline';

interface Version {
  version: number;
  definition: Pipeline;
  connectionIds: Record<string, string>;
}

/** The entries that have no index, or one built from a version that made different documents. */
export function outdatedEntries(
  newest: Version,
  indexes: { version: number; entryNames: string[] }[],
  builtFrom: Version[],
): string[] {
  const changed = new Map(
    builtFrom
      .filter(({ version }) => version !== newest.version)
      .map((old) => [old.version, new Set(entriesToRebuild(byConnectionId(old), byConnectionId(newest)))]),
  );
  const built = new Set(indexes.flatMap((index) => index.entryNames));
  const stale = new Set(
    indexes.flatMap((index) => index.entryNames.filter((name) => changed.get(index.version)?.has(name))),
  );
  return enabledEntries(newest.definition)
    .map(entryName)
    .filter((name) => !built.has(name) || stale.has(name));
}

/** With ids for names and prefixes written out, so that renaming a connection is no change. */
function byConnectionId({ definition, connectionIds }: Version): Pipeline {
  const idOf = (name: string): string => connectionIds[name] ?? name;
  return {
    ...definition,
    source: idOf(definition.source),
    destinations: definition.destinations.map((destination) => ({
      ...destination,
      connection: idOf(destination.connection),
      indexPrefix: destination.indexPrefix || definition.source,
    })),
  };
}
