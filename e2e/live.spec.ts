import { SAMPLE_PIPELINE } from '@/lib/local/sample/sample-pipeline';
import { savePipeline } from '@/lib/model/api/pipelines';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { expectAccessible } from './support/axe';
import { button, card, figure, health, runStatus, test } from './support/operating';
import { expect } from './support/test';

// The sample's search tests need the whole shop.
const PRODUCTS: IndexEntry = {
  ...SAMPLE_PIPELINE.indexes[0]!,
  filters: [{ column: 'id', op: 'lte', value: 20 }],
  tests: [],
};

test('live sync is started, follows a review, pauses, takes a new version, is repaired and stops', async ({
  page,
  api,
  addPipeline,
}) => {
  test.slow();
  const { id, name, definition, source, engine } = await addPipeline({ engine: 'meilisearch', indexes: [PRODUCTS] });
  const index = `${name}_products`;
  const indexed = async () => JSON.stringify(await engine.documents(index));
  const dialog = page.getByRole('dialog');
  const live = 'from products where id <= 20 and deleted_at is null';
  const ids = (await source.query(`select id::int ${live} order by id`)).map((row) => row.id);
  const reviseReview = (body: string) =>
    source.query(
      `update reviews set body = $1 where id = (
        select id from reviews where product_id in (select id ${live}) order by created_at desc, id limit 1)`,
      [body],
    );

  await test.step('preflight warns of the replica identities, and a click sets them', async () => {
    await page.goto(`/pipelines/${id}`);
    await button(page, 'More ways to run').click();
    await page.getByRole('menuitem', { name: /^Live sync/ }).click();
    await expect(dialog).toContainText('alter table only "public"."reviews" replica identity full;');
    await expect(dialog).toContainText('warning: ');
    await expect(button(dialog, 'Start live sync')).toBeEnabled();
    await expectAccessible(page);
    await dialog.getByRole('button', { name: /^Fix / }).click();
    await expect(dialog).not.toContainText('replica identity full;');
    await button(dialog, 'Start live sync').click();
    await expect(page.locator('[aria-current=step]')).toContainText('Following changes', { timeout: 90_000 });
    await expect(figure(page, 'Written')).toHaveText(String(ids.length));
  });

  await test.step('a review that is updated in SQL reaches the index, and the counters move', async () => {
    await reviseReview('Kept me dry on the fells');
    await expect(figure(page, 'Written')).not.toHaveText(String(ids.length));
    expect(await indexed()).toContain('Kept me dry on the fells');
    await expect(figure(page, 'Retained WAL')).toHaveText(/\d.* [KMG]?B/);
    await expectAccessible(page);
  });

  await test.step('while it is paused a change waits in the backlog', async () => {
    await button(page, 'Pause').click();
    await expect(runStatus(page)).toHaveText('Paused');
    await reviseReview('Leaks at the seams');
    await expect(figure(page, 'Backlog')).toHaveText('1');
    await expect(figure(page, 'Lag')).not.toHaveText('0 ms');
    expect(await indexed()).not.toContain('Leaks at the seams');
    await button(page, 'Resume').click();
    await expect(figure(page, 'Backlog')).toHaveText('0');
    expect(await indexed()).toContain('Leaks at the seams');
  });

  await test.step('a new version is applied', async () => {
    const fields = [
      ...PRODUCTS.fields!,
      { name: 'season', kind: 'constant', value: 'winter', type: 'keyword' } as const,
    ];
    const body = { baseVersion: 1, definition: { ...definition, indexes: [{ ...PRODUCTS, fields }] } };
    await api(savePipeline, { params: { id }, body });
    await button(page, 'Apply version 2').click();
    await expect(button(page, 'Apply version 2')).toBeHidden();
    await page.getByRole('link', { name, exact: true }).click();
    await expect(card(page, 'Health checks')).toContainText('The documents match version 2.');
    expect(await indexed()).toContain('"season":"winter"');
    await expectAccessible(page);
  });

  await test.step('verify reports what was done behind its back, and Repair mends it', async () => {
    await engine.call('DELETE', `/indexes/${index}/documents/${ids[0]}`);
    await engine.call('PUT', `/indexes/${index}/documents`, [{ id: ids[1], season: 'summer' }, { id: 9999 }]);
    await button(page, 'Verify now').click();
    await expect(runStatus(page)).toHaveText('Drift found');
    const findings = card(page, 'Drift').getByRole('listitem');
    await expect(findings).toHaveCount(3);
    await expect(findings.filter({ hasText: 'Missing' })).toContainText(String(ids[0]));
    await expect(findings.filter({ hasText: 'Stale' }).getByRole('cell')).toHaveText([
      'season',
      '"winter"',
      '"summer"',
    ]);
    await expect(findings.filter({ hasText: 'Extra' })).toContainText('9999');
    await expectAccessible(page);

    await button(page, 'Repair').click();
    await expect(page.getByRole('heading', { name: /^Repair #/ })).toBeVisible();
    await expect(runStatus(page)).toHaveText('Succeeded');
    await expect
      .poll(async () => (await engine.documents(index)).map((document) => `${document.id} ${document.season}`).sort())
      .toEqual(ids.map((each) => `${each} winter`).sort());
    await page.getByRole('link', { name, exact: true }).click();
    await expect(health(page)).toHaveText('Healthy');
  });

  await test.step('stopping drops the slot and the publication, and keeps the index', async () => {
    await page.locator('[data-stat=Freshness]').getByRole('link').click();
    await button(page, 'Stop').click();
    await expect(dialog).toContainText(/slot indexloom_\w+ and the publication indexloom_\w+/);
    await button(dialog, 'Stop live sync').click();
    await expect(runStatus(page)).toHaveText('Stopped');
    const left = await source.query(`select slot_name from pg_replication_slots where database = current_database()
      union all select pubname from pg_publication`);
    expect([left, await engine.count(index)]).toEqual([[], ids.length]);
  });
});
