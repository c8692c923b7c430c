import { commandContext } from '@/lib/services/context';
import { diffFile } from '@/lib/services/files/apply-file';
import { EXIT, type ExitStatus } from '../exit-status';
import { describeChanges } from '../output/changes';
import { emit, emitJson, printable, say } from '../output/terminal';
import { withPipelineFile } from '../with-pipeline-file';
import { withStore } from '../with-store';

export function diff(path: string, { all, json }: { all?: boolean; json?: boolean }): Promise<ExitStatus> {
  return withPipelineFile(path, async (file) => {
    const changes = await withStore('diff', (store) => diffFile(commandContext(store), file, all));
    await (json ? emitJson(changes) : emit(printable(`${describeChanges(changes, { examples: true }).join('\n')}\n`)));
    if (changes.indexes.some(({ sampled }) => sampled))
      say('info', 'That is a sample of the first and the last rows. --all compares every one.');
    return EXIT.success;
  });
}
