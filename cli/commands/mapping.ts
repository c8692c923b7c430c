import { deriveMapping, mirroredEntries } from '@/lib/services/files/plan-entry';
import { chooseDestination, chooseEntry } from '../choose';
import { EXIT, type ExitStatus } from '../exit-status';
import { emitJson, say } from '../output/terminal';
import { withConnections } from '../with-connections';
import { withPipelineFile } from '../with-pipeline-file';

export function mapping(path: string, options: { index?: string; destination?: string }): Promise<ExitStatus> {
  return withPipelineFile(path, async (file) => {
    const { pipeline } = file.value;
    const entry = chooseEntry(pipeline, options.index);
    const destination = chooseDestination(pipeline, options.destination);
    const needed = [destination.connection, ...(mirroredEntries(pipeline, entry).length > 0 ? [pipeline.source] : [])];
    const plan = await withConnections(file, needed, (connections) =>
      deriveMapping(pipeline, connections, { entry, destination }),
    );
    await emitJson(plan.mapping, 2);
    for (const note of plan.notes) say('info', note);
    return EXIT.success;
  });
}
