import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createWorkspace, type Workspace } from '@/cli/testing/workspace';
import { STORING_ENGINES, type StoringEngine } from '@/lib/destinations/testing/engines';
import { THINGS, thingsSql } from '@/lib/destinations/testing/things';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { TEST_SECRET } from '@/lib/store/testing';
import { useRig } from './testing/rig';

const rig = useRig();
let workspace: Workspace;
beforeAll(async () => {
  workspace = await createWorkspace({ INDEXLOOM_DATABASE_URL: rig.store.url, INDEXLOOM_SECRET: TEST_SECRET });
});
afterAll(() => workspace.remove());

/** Postgres lets any JSON through, so it is the engine that finds the one latitude which is a word. */
function placesSql(rows: number, badId: number): string {
  return `${thingsSql(rows)} alter table things add place json default '{"lat":1,"lng":2}';
    update things set place = '{"lat":"north","lng":2}' where id = ${badId}`;
}

function places(engine: StoringEngine): IndexEntry {
  const options = {
    opensearch: {
      opensearch: {
        mappings: { properties: { _geo: { enabled: true, dynamic: false, properties: { lat: { type: 'float' } } } } },
      },
    },
    meilisearch: { meilisearch: { settings: { filterableAttributes: ['_geo'], searchableAttributes: ['id'] } } },
    typesense: { typesense: { fields: [{ name: '_geo.lat', type: 'float' }] } },
  }[engine];
  return { ...THINGS, fields: [...THINGS.fields, { name: '_geo', column: 'place', type: 'json' }], options };
}

describe.concurrent.each(STORING_ENGINES)('%s', (engine) => {
  test('with one bad document among 10,000, stop fails and names it; skip indexes 9,999, lists it and exits with 3', async () => {
    const scene = await rig.scene({ engine, sql: placesSql(10_000, 6789), indexes: [places(engine)] });
    expect(await scene.run()).toMatchObject({
      status: 'failed',
      error: { code: 'document_rejected', message: expect.stringContaining('key 6789 ') },
    });

    const file = await workspace.write({ version: 1, pipeline: { ...scene.definition, onError: 'skip' } });
    const { status, stderr } = await workspace.run(['run', file]);
    expect(status, stderr).toBe(3);
    expect(stderr).toContain('6789');
    expect(await scene.engine.count(scene.index())).toBe(9999);
    expect(await scene.rejections()).toMatchObject([
      {
        key: '["6789"]',
        reason: expect.stringContaining('lat'),
        document: expect.stringContaining('north'),
        earlierVersionStays: false,
      },
    ]);
  });

  test("an entry's own onError overrides the pipeline's, and in place the earlier version stays", async () => {
    const indexes = [{ ...places(engine), onError: 'skip' as const }];
    const scene = await rig.scene({
      engine,
      sql: placesSql(3, 0),
      indexes,
      onError: 'stop',
      destination: { dataMode: 'append' },
    });
    await scene.run();
    await scene.query(
      `update things set title = 'new', place = case id when 2 then '{"lat":"north","lng":2}' else place end`,
    );
    expect((await scene.run()).status).toBe('rejections');
    expect(await scene.rejections()).toMatchObject([{ key: '["2"]', earlierVersionStays: true }]);
    expect((await scene.documents()).map(({ title }) => title)).toEqual(['new', 'thing 2', 'new']);
  });
});
