import { readFile } from 'node:fs/promises';
import { expectAccessible, expectAccessibleToast } from './support/axe';
import { button, card, figure, goTo, health, runStatus, test } from './support/operating';
import { expect } from './support/test';

const TABLE = '<img src=t alt=table>';
const ROW = '<img src=r alt=row>';
const ADDRESS = '<img src=e alt=error>';

test('a rejected document is seen, explained, fixed and retried, and its markup stays text', async ({
  page,
  addPipeline,
}) => {
  const { id, name, source } = await addPipeline({
    sql: `create table "${TABLE}" (id int primary key, name text, site text, address text);
      insert into "${TABLE}" values (1, 'mail server', 'Oslo', '192.0.2.1'), (2, 'web server', 'Lima', '192.0.2.2'),
        (3, '${ROW} server', 'Oslo', '${ADDRESS}')`,
    engine: 'opensearch',
    onError: 'skip',
    indexes: [
      {
        table: TABLE,
        fields: [
          { name: 'id', type: 'long' },
          { name: 'name', type: 'text', searchable: true },
          { name: 'site', type: 'keyword', facet: true },
          { name: 'address', type: 'keyword', options: { opensearch: { type: 'ip' } } },
        ],
      },
    ],
  });
  async function expectSound(): Promise<void> {
    await expect(page.locator('main img')).toHaveCount(0);
    await expectAccessible(page);
  }

  await test.step('a double click starts one run, which ends with a rejection', async () => {
    await page.goto(`/pipelines/${id}`);
    await expect(health(page)).toHaveText('Not loaded');
    await button(page, 'Run').dblclick();
    await expect(runStatus(page)).toHaveText('With rejections');
    for (const [label, count] of Object.entries({ Read: '3', Written: '2', Rejected: '1' })) {
      await expect(figure(page, label)).toHaveText(count);
    }
    await expect(card(page, 'Indexes')).toContainText(TABLE);
    await expect(button(page, 'Retry all in the pipeline')).toBeVisible();
    await expectSound();
  });

  const problem = card(page, 'Needs attention').getByRole('listitem').filter({ hasText: name });
  await test.step('the Overview shows it', async () => {
    await goTo(page, 'Overview');
    await expect(problem).toContainText('1 document was rejected');
    await expect(card(page, 'Workers')).toContainText('pid');
    await expectSound();
  });

  const inbox = card(page, 'Rejected documents');
  await test.step('the inbox explains it in the engine’s words', async () => {
    await problem.getByRole('link', { name: 'Open the inbox' }).click();
    await expect(inbox).toContainText('Key 3');
    await expect(button(inbox, 'Retry all')).toBeVisible();
    await expect(inbox).toContainText(`'${ADDRESS}' is not an IP`);
    await expect(inbox.getByRole('link', { name: 'address' })).toHaveAttribute('href', /\/edit\?.*field=address/);
    await button(inbox, 'Document').click();
    await expect(page.getByLabel('Rejected document', { exact: true })).toContainText(ROW);
    await expectSound();

    const download = page.waitForEvent('download');
    await inbox.getByRole('link', { name: 'Export CSV' }).click();
    expect(await readFile(await (await download).path(), 'utf8')).toContain(ADDRESS);
  });

  await test.step('the row is fixed, the retry succeeds, and health returns', async () => {
    await source.query(`update "${TABLE}" set address = '192.0.2.3' where id = 3`);
    await button(inbox, 'Retry').click();
    await expectAccessibleToast(page, 'Retrying in run');
    await expect(inbox).toContainText('No rejected documents');
    await expect(health(page)).toHaveText('Healthy');
    await page.getByRole('tab', { name: 'Health' }).click();
    await expect(card(page, 'Timeline').getByRole('listitem')).toHaveText([
      /Retry #\d+ Succeeded/,
      /Full load #\d+ With rejections.*admin@example.com/,
      /Version 1 saved/,
    ]);
    await expect(card(page, 'Activity')).toContainText('3 documents');
    await expectSound();
  });

  const hits = page.getByRole('list', { name: 'Hits' }).getByRole('listitem');
  await test.step('the search box finds it in the real index, and keeps its query in the URL', async () => {
    await page.getByRole('tab', { name: 'Search' }).click();
    await expect(hits).toHaveCount(3);
    await page.getByRole('checkbox', { name: 'Oslo' }).click();
    await expect(hits).toHaveCount(2);
    await page.getByLabel('Search the index').fill('img');
    await expect(page).toHaveURL(/q=img/);
    await page.reload();
    await expect(hits).toContainText([`${ROW} server`]);
    await expect(hits).toHaveCount(1);
    await expect(page.getByText(/^curl /)).toContainText('Oslo');
    await expectSound();
  });

  await test.step('a trace sets the source beside the index', async () => {
    await hits.getByRole('link', { name: 'Trace' }).click();
    await expect(page.getByText('The index matches the source.')).toBeVisible();
    await source.query(`update "${TABLE}" set name = 'name server' where id = 3`);
    await button(page, 'Trace').click();
    await expect(page.getByText('The document in the index is stale.')).toBeVisible();
    await expect(page.getByRole('table', { name: 'Differences' }).getByRole('cell')).toHaveText([
      'name',
      '"name server"',
      `"${ROW} server"`,
    ]);
    await expectSound();
  });

  await goTo(page, 'Overview');
  await expect(page.getByRole('row', { name })).toContainText('Healthy');
  await expect(problem).toHaveCount(0);
});
