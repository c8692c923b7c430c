import { testEngine } from '@/lib/destinations/testing/engines';
import { createConnection, deleteConnection } from '@/lib/model/api/connections';
import { deletePipeline } from '@/lib/model/api/pipelines';
import { startRun } from '@/lib/model/api/runs';
import { expectAccessible } from './support/axe';
import { editorOn } from './support/editor';
import { runStatus, test } from './support/operating';
import { shoot } from './support/shoot';
import { expect } from './support/test';

test('an OpenSearch index is moved to Meilisearch, and verifies clean', async ({ page, api, addPipeline }) => {
  const { name, engine } = await addPipeline({
    sql: '',
    engine: 'meilisearch',
    indexes: [{ table: 'unused', allColumns: true }],
  });
  const old = await testEngine('opensearch');
  for (const [id, title] of ['Tides', 'Moss', 'Draft'].entries())
    await old.call('PUT', `/${name}_books/_doc/b${id}?refresh=true`, {
      title,
      pages: 10 * id,
      tags: ['a', 'b'],
      author: { born: 1900 + id },
    });
  const source = await api(createConnection, {
    body: { name: `${name}_old`, settings: { type: 'opensearch', url: old.url } },
  });
  const { button, checkbox, textbox, expectJson, field } = editorOn(page);

  await page.goto(`/pipelines/new?destination=${name}_search`);
  await page.getByRole('radiogroup', { name: 'Source' }).getByLabel(`${name}_old`).check();
  await page.getByLabel('Search indexes').fill(name);
  await checkbox(`${name}_books`).check();
  await textbox('Index prefix').fill(name);
  await expectAccessible(page);
  await shoot(page, 'copy-new');
  await button('Open the editor').click();
  await field(`Index ${name}_books`).click();
  await textbox('Query').fill('NOT title:tides');
  await expectJson('Document').toEqual({
    _id: 'b1',
    title: 'Moss',
    pages: 10,
    tags: ['a', 'b'],
    author: { born: 1901 },
  });
  await shoot(page, 'copy-editor');
  const params = { id: /pipelines\/([^/]+)/.exec(page.url())![1]! };
  await button('Run').click();
  await button('Save and run').click();
  await expect(runStatus(page)).toHaveText('Succeeded');
  expect(await engine.documents(`${name}_${name}_books`)).toMatchObject([{ title: 'Moss' }, { title: 'Draft' }]);

  await page.goto(`/runs/${(await api(startRun, { params, body: { mode: 'verify' } })).id}`);
  await expect(runStatus(page)).toHaveText('Succeeded');
  await api(deletePipeline, { params });
  await Promise.all([api(deleteConnection, { params: { id: source.id } }), old.dropAll(name)]);
});

test('an index for each language, cut into passages, is set up by clicking', async ({ page, addPipeline }) => {
  const { id } = await addPipeline({
    sql: `create table pages (id int primary key, locale text, body text);
      insert into pages values (1, 'en', 'One. Two.'), (2, 'de', 'Eins und eins. Zwei und zwei.')`,
    engine: 'meilisearch',
    indexes: [{ name: 'pages', table: 'pages', fields: [{ name: 'body', type: 'text' }] }],
  });
  const { button, textbox, expectJson, pick, inspector } = editorOn(page);
  await page.goto(`/pipelines/${id}/edit`);
  await button('One index for each locale').click();
  await button('Add to values of locale').click();
  await page.keyboard.type('de');
  await page.keyboard.press('Enter');
  await inspector.getByText('Passages', { exact: true }).click();
  await pick('Text to split', 'body');
  await textbox('Overlap').fill('');
  await textbox('Most characters').fill('15');
  await pick('Index to preview', 'pages_de');
  await pick('Passage', 'Passage 2');
  await expectJson('Document').toEqual({ _id: '2_1', body: 'Zwei und zwei.', chunk: 1 });
  await expectAccessible(page);
  await shoot(page, 'passages');
});
