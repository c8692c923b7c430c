import { diffFile } from '@/lib/model/api/releases';
import { withApp, type AppOptions } from '../app/app';
import type { GivenFile } from '../lazily';
import { describeChanges } from '../output/changes';
import { emit, emitJson, printable, say } from '../output/terminal';

export async function diff(
  { text }: GivenFile,
  { all, json, ...options }: AppOptions & { all?: boolean; json?: boolean },
): Promise<void> {
  const changes = await withApp('diff', options, (app) => app.call(diffFile, { body: { text, all } }));
  await (json ? emitJson(changes) : emit(printable(`${describeChanges(changes, { examples: true }).join('\n')}\n`)));
  if (changes.indexes.some(({ sampled, caveat }) => sampled && !caveat))
    say('info', 'That is a sample of the first and the last rows. --all compares every one.');
}
