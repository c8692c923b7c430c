import { toKey } from '@/lib/model/documents/document';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { usingWarmSource } from '@/lib/services/editor/using-warm-source';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import { cachedShop } from './datasets';
import { count, percentile, timeMs, type Figure } from './figures';
import { CATALOGUE, type Workbench } from './workbench';

const PREVIEWS = 50;

export async function preview(bench: Workbench): Promise<Figure[]> {
  const products = bench.products * 10;
  const url = await cachedShop(bench.serverUrl, products);
  const times: number[] = [];
  for (let turn = 1; turn <= PREVIEWS * bench.repeats; turn++) {
    const key = toKey([String(1 + ((turn * 104_729) % products))]);
    times.push(
      await timeMs(() =>
        usingWarmSource({ type: 'postgres', name: 'shop', url }, undefined, async (source) => {
          const { documents } = await previewDocuments(await source.bind(CATALOGUE.indexes[0]!), PLAIN_ENCODING, {
            key,
          });
          if (!documents[0]?.json) throw new Error(`No document for ${key}.`);
        }),
      ),
    );
  }
  const p95 = percentile(times, 95);
  return [
    {
      work: `Preview of one document among ${count(products)}`,
      measured: `p95 ${Math.round(p95)} ms`,
      target: 'p95 100 ms',
      met: p95 <= 100,
    },
  ];
}
