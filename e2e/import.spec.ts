import { fixture } from '@/lib/model/import/testing/fixtures';
import { shoot } from './support/shoot';
import { expect, test } from './support/test';

test("PGSync's schema is converted for the engine that is chosen", async ({ page }) => {
  await page.goto('/pipelines/import?from=pgsync');
  await page.getByRole('textbox', { name: "PGSync's schema.json" }).fill(fixture('pgsync.json').text);
  await page.getByRole('combobox', { name: 'Engine' }).click();
  await page.getByRole('option', { name: 'Elasticsearch' }).click();
  await shoot(page, 'import-engine');
  await page.getByRole('button', { name: 'Convert' }).click();
  await expect(page.getByLabel('Text of the pipeline file')).toContainText('type: elasticsearch');
});
