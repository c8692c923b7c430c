import { waitFor } from '@/lib/local/testing';
import type { Api } from '@/lib/local/testing/api-client';
import { duplicatePipeline, savePipeline } from '@/lib/model/api/pipelines';
import { getRun, startRun } from '@/lib/model/api/runs';
import { ITEMS, itemsSql } from '@/lib/sync/testing/items';
import { expectAccessible } from './support/axe';
import { button, card, choose, health, test } from './support/operating';
import { expect } from './support/test';

async function load(api: Api, id: string): Promise<void> {
  const run = await api(startRun, { params: { id }, body: { mode: 'full' } });
  await waitFor(async () => (await api(getRun, { params: { id: run.id } })).status === 'succeeded');
}

test('a total is true or says that it is a lower bound, and Enter asks again', async ({ page, api, addPipeline }) => {
  const { id, name, engine } = await addPipeline({ sql: itemsSql(1200), engine: 'meilisearch', indexes: [ITEMS] });
  const documents = `/indexes/${name}_items/documents`;
  await load(api, id);
  const failure = { code: 'internal', message: 'The database is away.' };
  await page.route(`**/api/v1/pipelines/${id}{,/usage}`, (route) => route.fulfill({ status: 500, json: failure }));
  await page.goto(`/pipelines/${id}?tab=search`);
  const alerts = page.getByRole('main').getByRole('alert');
  await expect(alerts).toContainText([failure.message, failure.message]);
  await page.unrouteAll();
  await button(alerts.last(), 'Try again').click();
  await expect(page.getByText(/^curl /)).toBeVisible();
  await expect(card(page, '1,200 hits')).toBeVisible();
  const box = page.getByLabel('Search the index');
  await box.fill('item');
  await expect(card(page, '1,000+ hits')).toBeVisible();
  await box.fill('stowaway');
  await expect(card(page, '0 hits')).toBeVisible();
  await engine.call('PUT', documents, [{ id: 'abc', name: 'stowaway' }]);
  await box.press('Enter');
  await expect(card(page, '1 hit')).toBeVisible();

  await page.getByRole('tab', { name: 'Trace a key' }).click();
  await page.getByRole('textbox', { name: 'id' }).fill('abc');
  await page.keyboard.press('Enter');
  await expect(page.getByText('The index holds a document that the source no longer gives.')).toBeVisible();
  await engine.call('DELETE', `${documents}/abc`);
  await page.keyboard.press('Enter');
  await expect(page.getByText('Neither the source nor the index has this document.')).toBeVisible();
});

test('nothing stays green once it cannot be read, or has been deleted', async ({ page, api, addPipeline }) => {
  const original = await addPipeline({ sql: itemsSql(1), engine: 'meilisearch', indexes: [ITEMS] });
  const name = `${original.name}_copy`;
  const { id } = await api(duplicatePipeline, { params: { id: original.id }, body: { name } });
  await load(api, id);
  const green = page.getByText(/^(Healthy|Succeeded|No pipeline needs attention)$/);
  const failure = { code: 'store_unavailable', message: 'The database is away.' };
  for (const path of ['/', `/pipelines/${id}`]) {
    await page.goto(path);
    await expect(green.first()).toBeVisible();
    await page.route('**/api/v1/pipelines{,/*/status}', (route) => route.fulfill({ status: 503, json: failure }));
    await expect(page.getByRole('main').getByRole('alert')).toContainText(failure.message);
    await expect(green).toHaveCount(0);
    await page.unrouteAll();
  }

  await expect(health(page)).toHaveText('Healthy');
  await button(page, `Actions for ${name}`).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  // An open dialog outlasts a failed poll, and the old answer goes when it closes.
  await page.route('**/api/v1/pipelines/*/status', (route) => route.fulfill({ status: 500, json: failure }));
  await expect(page.locator('main')).toContainText(failure.message);
  await button(page.getByRole('dialog'), 'Cancel').click();
  await expect(green).toHaveCount(0);
  await page.unrouteAll();

  await button(page, `Actions for ${name}`).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await button(page, 'Delete pipeline').click();
  await expect(page).toHaveURL('/pipelines');
  await page.goBack();
  await expect(page.getByText('That pipeline does not exist, or has been deleted.')).toBeVisible();
  await expect(green).toHaveCount(0);
});

test('a double click saves one schedule, which says when it can no longer run', async ({ page, api, addPipeline }) => {
  const wanted = { sql: itemsSql(1), engine: 'meilisearch' } as const;
  const { id, definition } = await addPipeline({ ...wanted, indexes: [ITEMS] });
  await page.goto(`/pipelines/${id}?tab=schedules`);
  await button(page, 'Add a schedule').click();
  await choose(page, 'Mode', 'Incremental');
  await page.getByLabel('Cron expression').fill('30 4 29 2 *');
  await button(page, 'Save schedule').evaluate((save: HTMLElement) => [save.click(), save.click()]);
  const schedules = card(page, 'Schedules').getByRole('listitem');
  await expect(schedules).toHaveText([/Next: /]);

  await api(savePipeline, {
    params: { id },
    body: { baseVersion: 1, definition: { ...definition, indexes: [{ ...ITEMS, key: [] }] } },
  });
  await expect(schedules).toHaveText([/never runs: items has no key/]);
  await expectAccessible(page);
});

test('the Overview says when it cannot tell whether a slot is left over', async ({ page, addPipeline }) => {
  await addPipeline({ sql: itemsSql(1), engine: 'meilisearch', indexes: [ITEMS] });
  const error = { code: 'internal', message: 'The database is away.' };
  await page.route('**/api/v1/leftover-slots', (route) => route.fulfill({ status: 500, json: { error } }));
  await page.goto('/');
  const notice = page.getByRole('status').filter({ hasText: 'replication slot is left over could not be read' });
  await expect(notice).toBeVisible();
  await page.unrouteAll();
  await button(notice, 'Try again').click();
  await expect(notice).toBeHidden();
});

test('the import tab keeps its text after Convert', async ({ page }) => {
  const schema = JSON.stringify([{ database: 'shop', index: 'books', nodes: { table: 'books', columns: ['id'] } }]);
  const box = page.getByRole('textbox', { name: "PGSync's schema.json" });
  await page.goto('/pipelines/import?from=pgsync');
  await box.fill(schema);
  await button(page, 'Convert').click();
  await expect(page.getByLabel('Text of the pipeline file')).toContainText('table: books');
  await page.getByRole('tab', { name: 'From PGSync' }).click();
  await expect(box).toHaveValue(schema);
});
