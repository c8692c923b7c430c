import { enabledEntries } from '@/lib/model/definition/variants';
import { deriveTypes } from '@/lib/services/files/plan-entry';
import { chooseDestination } from '../choose';
import type { GivenFile } from '../lazily';
import { emit } from '../output/terminal';
import { withConnections } from '../with-connections';

export async function types({ file }: GivenFile, options: { destination?: string }): Promise<void> {
  const { pipeline } = file.value;
  const destination = chooseDestination(pipeline, options.destination);
  const entries = enabledEntries(pipeline);
  const needed = [destination.connection, ...(entries.some(({ allColumns }) => allColumns) ? [pipeline.source] : [])];
  await emit(await withConnections(file, needed, (connections) => deriveTypes(pipeline, connections, destination)));
}
