import { startFaultProxy, WRITES } from '@/lib/destinations/testing/fault-proxy';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { serve } from '@/lib/destinations/testing/serve';
import { uniqueName } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import { ITEMS, itemsSql } from '@/lib/sync/testing/items';
import { expectAccessible } from './support/axe';
import { button, card, choose, figure, goTo, health, runStatus, test } from './support/operating';
import { expect } from './support/test';

test('a load is cancelled, resumed into a failure, and resumed to its end', async ({ page, addPipeline, servers }) => {
  const proxy = await startFaultProxy(servers.opensearch.url);
  const wanted = { sql: itemsSql(50), engine: 'opensearch', engineUrl: proxy.url } as const;
  const { name, engine } = await addPipeline({ ...wanted, indexes: [ITEMS] });
  const held = proxy.inject(WRITES, holdRequest(new Promise(() => undefined)));

  await page.goto('/pipelines');
  await page.getByLabel('Filter the pipelines').fill(name);
  await expect(page.getByRole('row')).toHaveText([/Pipeline/, /Not loaded/]);
  await expectAccessible(page);
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(page.getByLabel('Filter the pipelines')).toBeFocused();
  await button(page, `Actions for ${name}`).click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await button(page.getByRole('dialog'), 'Cancel').click();
  await expect(button(page, `Actions for ${name}`)).toBeFocused();
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill(`open ${name}`);
  await expect(page.getByRole('option', { name: `Open ${name}` })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Enter');

  await button(page, 'Load now').click();
  await expect.poll(() => held.hits).toBeGreaterThan(0);
  await expect(page.locator('[aria-current=step]')).toContainText('Loading');
  const url = page.url();
  await button(page, 'Cancel run').click();
  await expect(runStatus(page)).toHaveText('Cancelled');

  proxy.reset();
  const error = { type: 'security_exception', reason: '<img src=e alt=error> may not write' };
  const headers = { 'content-type': 'application/json' };
  proxy.inject(WRITES, () => ({ status: 403, headers, body: JSON.stringify({ error }) }));
  await button(page, 'Resume').click();
  await expect(runStatus(page)).toHaveText('Failed');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(error.reason);
  await expect(page.locator('main img')).toHaveCount(0);
  await expectAccessible(page);

  proxy.reset();
  await button(page, 'Resume').click();
  await expect(runStatus(page)).toHaveText('Succeeded');
  await expect(figure(page, 'Written')).toHaveText('50');
  expect([page.url(), await engine.count(`${name}_items`)]).toEqual([url, 50]);
  await proxy.stop();
});

test('a schedule is shown in words, and its run appears among the runs', async ({ page, addPipeline }) => {
  const { id, name } = await addPipeline({ sql: itemsSql(3), engine: 'opensearch', indexes: [ITEMS] });
  const dialog = page.getByRole('dialog');
  await page.goto(`/pipelines/${id}?tab=schedules`);
  await button(page, 'Add a schedule').click();
  await choose(page, 'Mode', 'Full load');
  await page.getByLabel('Cron expression').fill('30 4 29');
  await expect(dialog).toContainText('has 3 fields, and cron has five');
  await page.getByLabel('Cron expression').fill('30 4 29 2 *');
  await page.getByLabel('Time zone').fill('Asia/Kolkata');
  await expectAccessible(page);
  await button(dialog, 'Save schedule').click();
  await expect(card(page, 'Schedules')).toContainText(
    /At 04:30, on day 29 .* February.*Kolkata.*Next: .*29 Feb.*04:30/,
  );
  await expectAccessible(page);

  await goTo(page, 'Runs');
  await choose(page, 'Pipeline', name);
  await expect(page.getByText('No run matches these filters')).toBeVisible();
  await withClient(process.env.TEST_APP_DATABASE_URL!, (client) =>
    client.query('update indexloom.schedules set next_at = now() where pipeline_id = $1', [id]),
  );
  await expect(page.getByRole('row')).toHaveText([/Run/, /Full load.*Succeeded.*3 written.*schedule/]);
  await expectAccessible(page);

  await page.getByRole('row').getByRole('link', { name }).click();
  await expect(health(page)).toHaveText('Healthy');
  await page.getByRole('tab', { name: 'Schedules' }).click();
  await expect(card(page, 'Schedules')).toContainText('Started a run');
  await page.getByRole('switch').click();
  await expect(card(page, 'Schedules')).toContainText('Switched off');
});

test('a webhook is added, tested and deleted', async ({ page }) => {
  const bodies: string[] = [];
  const receiver = await serve(({ body }) => (bodies.push(body.toString()), { status: 200, body: '' }));
  const name = uniqueName('hook');
  await page.goto('/settings?tab=alerts');
  await button(page, 'Add a webhook').click();
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('URL').fill(`${receiver.url}/hook`);
  await expectAccessible(page);
  await button(page, 'Save webhook').click();
  await expect(page.getByRole('dialog')).toContainText('whsec_');
  await button(page, 'Done').click();

  const row = page.getByRole('listitem').filter({ hasText: name });
  await button(row, 'Send a test').click();
  await expect(row).toContainText(/Delivered\s*A test alert/);
  expect(bodies.join()).toContain('A test alert from Indexloom.');
  await expectAccessible(page);

  await button(row, `Change ${name}`).click();
  await button(page, 'Save webhook').click();
  await expect(button(row, `Change ${name}`)).toBeFocused();

  await button(row, `Delete ${name}`).click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(row).toHaveCount(0);
  await receiver.stop();
});

test('a list that cannot be read says so, and never looks empty', async ({ page }) => {
  const failure = { code: 'store_unavailable', message: 'The database is away.' };
  await page.route('**/api/v1/{runs,pipelines}', (route) => route.fulfill({ status: 503, json: failure }));
  await page.goto('/runs');
  for (const section of ['Runs', 'Pipelines', 'Overview']) {
    await goTo(page, section);
    await expect(page.getByRole('heading', { name: section, level: 1 })).toBeVisible();
    await expect(page.getByRole('main').getByRole('alert')).toContainText(failure.message);
    await expect(page.getByText(/No (runs|pipelines) yet|No pipeline needs attention/)).toHaveCount(0);
  }
  await page.unrouteAll();
  await expect(page.getByText(failure.message)).toHaveCount(0);

  await page.route('**/api/v1/pipelines/names', (route) => route.fulfill({ status: 500, json: failure }));
  await page.goto('/runs');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(failure.message);
});
