import { countOf } from '@/lib/model/format';
import { describeTest } from '@/lib/model/runs/release';
import { commandContext } from '@/lib/services/context';
import { testFile } from '@/lib/services/releases/search-tests';
import { EXIT, type ExitStatus } from '../exit-status';
import { emitJson, say } from '../output/terminal';
import { withPipelineFile } from '../with-pipeline-file';
import { withStore } from '../with-store';

export function test(path: string, { json }: { json?: boolean }): Promise<ExitStatus> {
  return withPipelineFile(path, async (file) => {
    const tested = await withStore('test', (store) => testFile(commandContext(store), file.value));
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
  });
}
