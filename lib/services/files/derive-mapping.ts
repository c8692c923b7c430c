import { uniqBy } from 'es-toolkit';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { enabledEntries, sharingIndex } from '@/lib/model/definition/variants';
import { documentTypes, typeNameOf } from '@/lib/model/documents/document-type';
import type { IndexPlan, MappedEntry } from '@/lib/model/engines/definition';
import { hideSecrets } from '@/lib/model/engines/option-secrets';
import { namingOf, type Connections } from './connections';
import { bindOrThrow, planEntry } from './plan-entry';
import { usingSourceOf } from './using-source';

/** The entries of this one's index whose fields only the catalog knows. */
export function mirroredEntries(pipeline: Pipeline, entry: IndexEntry): IndexEntry[] {
  return sharingIndex(pipeline, entry, process.env).filter(({ allColumns }) => allColumns);
}

/** Reads no server, but for the source where an entry has `allColumns`. The mapping is for showing, and holds no secret. */
export async function deriveMapping(
  pipeline: Pipeline,
  connections: Connections,
  { entry, destination }: { entry: IndexEntry; destination: Destination },
): Promise<IndexPlan> {
  const bound = new Map<string, MappedEntry>();
  const mirrored = mirroredEntries(pipeline, entry);
  if (mirrored.length > 0) {
    await usingSourceOf(pipeline, connections, 'mapping', async (source) => {
      for (const each of mirrored) bound.set(entryName(each), (await bindOrThrow(source, pipeline, each)).entry);
    });
  }
  const { indexPrefix, ...withoutPrefix } = destination;
  const isUnset = typeof indexPrefix === 'object' && process.env[indexPrefix.env] === undefined;
  const naming = namingOf(pipeline, isUnset ? withoutPrefix : destination, connections);
  const planned = await planEntry(pipeline, entry, { destination, naming, bound, inspect: async () => undefined });
  const plan = { ...planned, mapping: hideSecrets(planned.mapping) };
  if (!isUnset || entry.index) return plan;
  return { ...plan, notes: [...plan.notes, `${indexPrefix.env} is not set, so the index's name lacks its prefix.`] };
}

/** One type for each entry. Names that would be the same are numbered. */
export async function deriveTypes(
  pipeline: Pipeline,
  connections: Connections,
  destination: Destination,
): Promise<string> {
  const taken = new Set<string>();
  function nameOf(entry: IndexEntry): string {
    let name = typeNameOf(entry);
    for (let nth = 2; taken.has(name); nth += 1) name = `${typeNameOf(entry)}${nth}`;
    taken.add(name);
    return name;
  }
  const types: string[] = [];
  for (const entry of uniqBy(enabledEntries(pipeline, process.env), (one) => one.index ?? one))
    types.push(documentTypes(await deriveMapping(pipeline, connections, { entry, destination }), nameOf));
  return types.join('\n');
}
