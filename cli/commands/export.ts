import { commandContext } from '@/lib/services/context';
import { exportFile as exportPipeline } from '@/lib/services/files/export-file';
import { EXIT, type ExitStatus } from '../exit-status';
import { emit } from '../output/terminal';
import { pipelineNamed } from '../pipeline-named';
import { withStore } from '../with-store';

export async function exportFile(name: string): Promise<ExitStatus> {
  const { text } = await withStore('export', async (store) =>
    exportPipeline(commandContext(store), (await pipelineNamed(store.db, name)).id),
  );
  await emit(text);
  return EXIT.success;
}
