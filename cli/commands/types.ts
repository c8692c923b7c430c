import { enabledEntries } from '@/lib/model/definition/variants';
import { deriveTypes } from '@/lib/services/files/plan-entry';
import { chooseDestination } from '../choose';
import { EXIT, type ExitStatus } from '../exit-status';
import { emit } from '../output/terminal';
import { withConnections } from '../with-connections';
import { withPipelineFile } from '../with-pipeline-file';

export function types(path: string, options: { destination?: string }): Promise<ExitStatus> {
  return withPipelineFile(path, async (file) => {
    const { pipeline } = file.value;
    const destination = chooseDestination(pipeline, options.destination);
    const entries = enabledEntries(pipeline);
    const needed = [destination.connection, ...(entries.some(({ allColumns }) => allColumns) ? [pipeline.source] : [])];
    await emit(await withConnections(file, needed, (connections) => deriveTypes(pipeline, connections, destination)));
    return EXIT.success;
  });
}
