import { readFile } from 'node:fs/promises';
import { uniqueName } from '@/lib/local/testing';
import { createConnection } from '@/lib/model/api/connections';
import { exportFile } from '@/lib/model/api/files';
import { getPipeline, savePipeline } from '@/lib/model/api/pipelines';
import { fixturePath, LIBRARY_SQL } from '@/lib/model/import/testing/fixtures';
import { expectAccessible } from './support/axe';
import { LIBRARY } from './support/editor';
import { button, test } from './support/operating';
import { expect } from './support/test';

test("PGSync's schema is converted and applied, and its export applies again", async ({ page, api, createSource }) => {
  const name = uniqueName('library');
  const [source, destination] = [`${name}_source`, `${name}_out`];
  const { url } = await createSource(LIBRARY_SQL);
  await api(createConnection, { body: { name: source, settings: { type: 'postgres', url } } });
  await api(createConnection, { body: { name: destination, settings: { type: 'stdout' } } });
  const text = page.getByLabel('Text of the pipeline file');
  const changes = page.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  const apply = page.getByRole('button', { name: 'Apply' });
  async function choose(file: string): Promise<void> {
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: 'Choose a file' }).click();
    await (await chooser).setFiles(file);
  }

  await page.goto('/pipelines/import?from=pgsync');
  for (const [label, option] of Object.entries({ Source: source, Destination: destination })) {
    await page.getByRole('combobox', { name: label }).click();
    await page.getByRole('option', { name: option }).click();
  }
  await page.getByLabel('Pipeline name').fill(name);
  await choose(fixturePath('pgsync.json'));
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Convert' }).click();

  await expect(changes).toHaveText([`addedpipeline ${name}`]);
  await expect(page.getByRole('listitem').filter({ hasText: 'Not carried over' })).toContainText('"plugins"');
  await expect(text).toContainText('{ name: id, type: long }');
  await expectAccessible(page);
  await apply.click();

  await page.getByRole('button', { name: `Actions for ${name}` }).click();
  await page.getByRole('menuitem', { name: 'Export' }).click();
  await expect(page.getByRole('dialog')).toContainText(`env: INDEXLOOM_CONN_${source.toUpperCase()}_URL`);
  await expectAccessible(page);
  const downloading = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download' }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe(`${name}.yaml`);
  const exported = await readFile(await download.path(), 'utf8');
  expect(exported).not.toContain(new URL(url).password);

  await page.goto('/pipelines/import');
  await expect(page.getByText('No file yet')).toBeVisible();
  await choose(await download.path());
  await expect(page.getByText(`No changes: this is version 1 of ${name}.`)).toBeVisible();
  await text.fill(exported.replace('indexes:', 'indexs:'));
  await expect(page.getByRole('button', { name: /^Line 10 Unknown key "indexs"/ })).toBeVisible();
  await expect(apply).toBeDisabled();
  await text.fill(exported.replace('name: colour,', 'name: color, column: colour,'));
  await expect(page.getByText('A rebuild is needed')).toBeVisible();
  await apply.click();
  await expect(page.getByText(`Applied: ${name} is at version 2`)).toBeVisible();

  await page.goto('/pipelines/import');
  await text.fill(exported.replace(`name: ${name}\n`, `name: ${name}_2\n`).replace(/INDEXLOOM_CONN_\w+/, 'OTHER_URL'));
  await expect(page.getByText(`which is used by the pipeline "${name}"`)).toBeVisible();
  await expect(page.getByText('Not set here: OTHER_URL')).toBeVisible();
  await expect(apply).toBeDisabled();
  await page.getByLabel('Change the stored connections').check();
  await expectAccessible(page);
  await apply.click();
  await expect(page.getByText(`Applied: ${name}_2 is at version 1`)).toBeVisible();
});

test('a file is not applied over a version that its plan did not show', async ({ page, api, addPipeline }) => {
  const indexes = [{ table: 'tags', fields: [{ name: 'id', type: 'integer' as const }] }];
  const { id, name, definition } = await addPipeline({ sql: LIBRARY, engine: 'meilisearch', indexes });
  const exported = await api(exportFile, { params: { id } });
  await page.goto('/pipelines/import');
  await page.getByLabel('Text of the pipeline file').fill(exported.replace('type: integer', 'type: long'));
  await expect(page.getByText('from version 1')).toBeVisible();
  await api(savePipeline, { params: { id }, body: { baseVersion: 1, definition: { ...definition, onError: 'skip' } } });

  await button(page, 'Apply').click();
  await expect(page.getByText('Nothing was applied')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText('onError');
  expect(await api(getPipeline, { params: { id } })).toMatchObject({ version: 2 });
  await button(page, 'Apply').click();
  await expect(page.getByText(`Applied: ${name} is at version 3`)).toBeVisible();
});
