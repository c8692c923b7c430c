import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '@/lib/local/wait-for';
import { entryName } from '@/lib/model/definition/pipeline';
import { commandContext } from '@/lib/services/context';
import { checkMappingRows } from '@/lib/services/editor/mappings';
import { previewChanges } from '@/lib/services/releases/changes';
import { rollBack } from '@/lib/services/releases/control-release';
import { generationsOfRun } from '@/lib/store/generations/generations';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import type { Defer } from './clean-up';
import { request } from './engine-client';
import { count, medians, ratioFigure, timeMs, warmMedians, type Figure } from './figures';
import { followIntoOpenSearch } from './live';
import type { Workbench } from './workbench';

export async function releases(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const { rig, run, index, engine } = await followIntoOpenSearch(bench, defer);
  const context = commandContext(rig.store);
  const { definition } = await loadVersion(rig.store.db, run.pipelineId);
  const entry = definition.indexes[0]!;
  // Every document changes, which is the most work for the comparison.
  const indexes = [{ ...entry, fields: [...entry.fields!, { name: 'edition', kind: 'constant', value: 2 } as const] }];
  const edited = { definition: { ...definition, indexes }, index: entryName(entry) };
  const sample = await warmMedians(bench, async () => ({
    productMs: await timeMs(() => previewChanges(context, run.pipelineId, edited)),
    baselineMs: await timeMs(() => checkMappingRows(context, edited)),
  }));

  const serving = async (): Promise<string | undefined> =>
    Object.keys(await request<object>(engine, 'GET', `/${index}/_alias`))[0];
  const settled = (): Promise<unknown> =>
    waitFor(
      async () => {
        const all = await generationsOfRun(rig.store.db, run.id);
        return (
          all.length === 2 &&
          all.every(({ state, request }) => !request && (state === 'current' || state === 'previous'))
        );
      },
      { timeoutMs: 1_800_000, intervalMs: 200 },
    ).then(() => sleep(3000));
  await rig.apply(run, { indexes });
  await settled();
  const baselineMs = (await generationsOfRun(rig.store.db, run.id))[1]!.loadMs!;
  const { productMs } = await medians(bench, async () => {
    const before = await serving();
    const ms = await timeMs(async () => {
      await rollBack(context, run.pipelineId, {});
      await waitFor(async () => (await serving()) !== before, { intervalMs: 20, timeoutMs: 600_000 });
    });
    await settled();
    return { productMs: ms };
  });
  return [
    ratioFigure(
      `Rollback of ${count(bench.products)} live documents, until the alias has moved`,
      { productMs, baselineMs },
      "The release's load",
      0.1,
    ),
    ratioFigure("The Changes tab's sample, with every document changed", sample, 'Check 1,000 rows', 2),
  ];
}
