import { diffFile } from '@/lib/model/api/releases';
import { withApp, type AppOptions } from '../app/app';
import { EXIT, type ExitStatus } from '../exit-status';
import { describeChanges } from '../output/changes';
import { emit, emitJson, printable, say } from '../output/terminal';
import { withPipelineFile } from '../with-pipeline-file';

export function diff(
  path: string,
  { all, json, ...options }: AppOptions & { all?: boolean; json?: boolean },
): Promise<ExitStatus> {
  return withPipelineFile(path, async (_, text) => {
    const changes = await withApp('diff', options, (app) => app.call(diffFile, { body: { text, all } }));
    await (json ? emitJson(changes) : emit(printable(`${describeChanges(changes, { examples: true }).join('\n')}\n`)));
    if (changes.indexes.some(({ sampled, caveat }) => sampled && !caveat))
      say('info', 'That is a sample of the first and the last rows. --all compares every one.');
    return EXIT.success;
  });
}
