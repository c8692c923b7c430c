import { testFile } from '@/lib/model/api/releases';
import { countOf } from '@/lib/model/format';
import { describeTest } from '@/lib/model/runs/release';
import { withApp, type AppOptions } from '../app/app';
import { EXIT, type ExitStatus } from '../exit-status';
import type { GivenFile } from '../lazily';
import { emitJson, say } from '../output/terminal';

export async function test(
  { text }: GivenFile,
  { json, ...options }: AppOptions & { json?: boolean },
): Promise<ExitStatus> {
  const tested = await withApp('test', options, (app) => app.call(testFile, { body: { text } }));
  for (const { destination, index, results } of tested.indexes) {
    for (const { test, hits, failure } of results)
      say(
        failure ? 'error' : 'ok',
        `${index} in ${destination}: ${failure ?? `${describeTest(test)} has ${countOf(hits, 'hit')}.`}`,
      );
  }
  if (tested.indexes.length === 0) say('info', 'The file has no search tests. Add them to an entry, under "tests".');
  if (json) await emitJson(tested);
  return tested.passed ? EXIT.success : EXIT.incomplete;
}
