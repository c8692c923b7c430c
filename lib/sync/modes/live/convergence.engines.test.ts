import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { stopLive } from '@/lib/services/live/stop-live';
import { evaluate } from '@/lib/sources/postgres/testing/evaluate';
import { librarySql, randomChangeSql, readLibrary, TABLES } from '@/lib/sources/postgres/testing/library';
import { createRandom } from '@/lib/sources/postgres/testing/random';
import { randomEntry } from '@/lib/sources/postgres/testing/random-entry';
import { applyVersion } from '@/lib/store/runs/control';
import { eventually } from '@/lib/sync/testing/eventually';
import { useRig } from '@/lib/sync/testing/rig';

const FIRST_SEED = Number(process.env.TEST_FIRST_SEED ?? 1);
const SEEDS = Number(process.env.TEST_SEEDS ?? 2);
const ROUNDS = 6;
const TRANSACTIONS_PER_ROUND = 30;

const rig = useRig({ worker: false });

test.each(range(FIRST_SEED, FIRST_SEED + SEEDS))(
  'after random transactions, restarts and new mappings the index equals an independent evaluation, seed %i',
  async (seed) => {
    const random = createRandom(seed);
    // The engine stores each document without reading it, so that any generated shape is legal.
    const options = { opensearch: { mappings: { enabled: false } } };
    const newEntry = () => ({ ...randomEntry(random, { table: 'books' }), name: 'books', options });
    const identities = Object.keys(TABLES).map((table) => `alter table ${table} replica identity full`);
    const scene = await rig.scene({
      sql: [librarySql(random), ...identities].join(';'),
      indexes: [newEntry()],
      destination: { refreshInterval: '100ms', replicas: 0, batchSize: 5, requestTimeoutMs: 5000 },
    });
    async function expectConverged() {
      const entry = scene.definition.indexes[0]!;
      const expected = [...evaluate(entry, await readLibrary(scene.query))].map(([key, document]) => [
        JSON.parse(key)[0],
        document,
      ]);
      await eventually(async () => {
        const found = await scene.engine.call<{ hits: { hits: { _id: string; _source: unknown }[] } }>(
          'GET',
          `/${scene.index()}/_search?size=100`,
        );
        return Object.fromEntries(found.hits.hits.map((hit) => [hit._id, hit._source]));
      }).toEqual(Object.fromEntries(expected));
    }

    let worker = await rig.startWorker();
    const run = await scene.start('live');
    for (let round = 0; round < ROUNDS; round++) {
      const event = random.pick(['none', 'none', 'restart', 'remap']);
      const eventAt = random.int(0, TRANSACTIONS_PER_ROUND - 1);
      for (let transaction = 0; transaction < TRANSACTIONS_PER_ROUND; transaction++) {
        const statements = random.times(1, 5, () => randomChangeSql(random));
        await scene.query(
          `begin; ${statements.join(';')}; ${random.chance(0.1) ? 'rollback' : 'commit'}; select pg_sleep(0.02)`,
        );
        if (transaction !== eventAt) continue;
        if (event === 'restart') {
          await worker.stop();
          await scene.query(randomChangeSql(random));
          worker = await rig.startWorker();
        }
        if (event === 'remap') {
          await scene.save({ indexes: [newEntry()] });
          await applyVersion(rig.store.db, run.id);
        }
      }
      // Checking only now and then lets writes run on into loads and swaps.
      if (random.chance(0.5) || round === ROUNDS - 1) await expectConverged();
    }

    expect((await scene.log(run)).join(), 'a rebuild would hide a missed change').not.toContain('will be rebuilt');
    await stopLive(rig.store, scene.pipelineId);
    await worker.stop();
  },
  240_000,
);
