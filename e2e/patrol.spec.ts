import { savePipeline } from '@/lib/model/api/pipelines';
import { applyVersion, startRun } from '@/lib/model/api/runs';
import { ID, ITEMS, itemsSql, NAME } from '@/lib/sync/testing/items';
import { expectAccessible } from './support/axe';
import { editorOn } from './support/editor';
import { button, card, figure, runStatus, test } from './support/operating';
import { expect } from './support/test';

test('the patrol proves an index, mends what was tampered with, and shows a changed setting', async ({
  page,
  api,
  addPipeline,
}) => {
  const { id, name, definition, engine } = await addPipeline({
    sql: itemsSql(5),
    engine: 'meilisearch',
    indexes: [{ ...ITEMS, fields: [ID, { ...NAME, searchable: true }] }],
  });
  const index = `/indexes/${name}_items`;
  const proof = card(page, 'Proof');
  const run = await api(startRun, { params: { id }, body: { mode: 'live' } });

  await test.step('nothing is claimed before a comparison', async () => {
    await page.goto(`/pipelines/${id}`);
    await expect(proof).toContainText('5 documents. Not yet compared with the source.');
    await expect(proof).toContainText(/The patrol compares them in (\d+ minutes|1 hour)\./);
  });

  await test.step('verify reports a changed setting as a setting, and one click restores it', async () => {
    await engine.call('PUT', `${index}/settings/searchable-attributes`, ['id']);
    await button(proof, 'Verify').click();
    await expect(runStatus(page)).toHaveText('Drift found');
    await expect(card(page, 'Drift')).toContainText('1 setting had been changed in the engine.');
    await expect(card(page, 'Drift').getByRole('link')).toHaveCount(0);
    await page.getByRole('link', { name, exact: true }).click();
    await expect(proof.getByRole('cell')).toHaveText([/searchableAttributes/, '["name"]', '["id"]']);
    await expectAccessible(page);
    await button(proof, 'Restore the settings').click();
    await expect(runStatus(page)).toHaveText('Succeeded');
    expect(await engine.call('GET', `${index}/settings/searchable-attributes`)).toEqual(['name']);
    await page.getByRole('link', { name, exact: true }).click();
    await expect(proof).toContainText(/5 documents\. All compared .+; none differed\./);
    await expect(proof.getByRole('table')).toBeHidden();
  });

  await test.step('a document that was changed in the engine is mended, counted and traced', async () => {
    await engine.call('PUT', `${index}/documents`, [{ id: 2, name: 'forged' }]);
    await api(savePipeline, {
      params: { id },
      body: { baseVersion: 1, definition: { ...definition, patrolSeconds: 8 } },
    });
    await api(applyVersion, { params: { id: run.id }, body: {} });
    await expect(proof).toContainText(/All compared .+; 1 differed and was mended\./);
    await page.goto(`/pipelines/${id}?tab=trace&key=2`);
    await expect(page.getByText('The index matches the source.')).toBeVisible();
    await page
      .getByText(/^Last written .+, after a comparison found it wrong\./)
      .getByRole('link')
      .click();
    await expect(figure(page, 'Mended')).toHaveText('1');
    await expect(card(page, 'Activity').getByRole('figure').filter({ hasText: 'Mended' })).toContainText('1 document');
  });
});

test('the inspector says how each field stays fresh', async ({ page, addPipeline }) => {
  const { id } = await addPipeline({
    sql: `${itemsSql(1)} create view labels as select id, name from items`,
    engine: 'meilisearch',
    indexes: [
      {
        ...ITEMS,
        fields: [
          ID,
          { name: 'peers', kind: 'sql', sql: '(select count(*) from items)', type: 'long' },
          { name: 'labels', kind: 'count', table: 'labels', match: { id: 'id' } },
        ],
      },
    ],
  });
  const { field, tab, textbox } = editorOn(page);
  const line = page.getByRole('note', { name: 'Freshness' });
  await page.goto(`/pipelines/${id}/edit?field=id`);
  await expect(line).toHaveText('Stays fresh at once under live sync.');
  await field('peers').click();
  await expect(line).toContainText('Stays fresh by the patrol. This SQL reads other tables. A relation');
  await tab('Settings').click();
  await textbox('Seconds between patrols').fill('0');
  await tab('Fields').click();
  await field('labels').click();
  await expect(line).toContainText('Goes stale, since the patrol is off. labels is a view.');
});
