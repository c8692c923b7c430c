import { deriveMapping, mirroredEntries } from '@/lib/services/files/plan-entry';
import { chooseDestination, chooseEntry } from '../choose';
import type { GivenFile } from '../lazily';
import { emitJson, say } from '../output/terminal';
import { withConnections } from '../with-connections';

export async function mapping({ file }: GivenFile, options: { index?: string; destination?: string }): Promise<void> {
  const { pipeline } = file.value;
  const entry = chooseEntry(pipeline, options.index);
  const destination = chooseDestination(pipeline, options.destination);
  const needed = [destination.connection, ...(mirroredEntries(pipeline, entry).length > 0 ? [pipeline.source] : [])];
  const plan = await withConnections(file, needed, (connections) =>
    deriveMapping(pipeline, connections, { entry, destination }),
  );
  await emitJson(plan.mapping, 2);
  for (const note of plan.notes) say('info', note);
}
