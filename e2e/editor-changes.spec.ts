import { startTcpProxy } from '@/lib/local/testing';
import { listConnections, updateConnection } from '@/lib/model/api/connections';
import { listPipelines } from '@/lib/model/api/monitoring';
import { getPipeline, savePipeline } from '@/lib/model/api/pipelines';
import { startRun } from '@/lib/model/api/runs';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { expectAccessible } from './support/axe';
import { editorOn, LIBRARY } from './support/editor';
import { runStatus, test } from './support/operating';
import { expect } from './support/test';

const BOOKS: IndexEntry = {
  name: 'books',
  table: 'books',
  fields: [
    { name: 'id', type: 'integer' },
    { name: 'title', type: 'text', searchable: true, transforms: ['trim'] },
  ],
};
const WANTED = { sql: LIBRARY, engine: 'meilisearch' as const, indexes: [BOOKS] };

test('the tree, the diagram and the YAML edit one mapping, with one undo and one draft', async ({
  page,
  addPipeline,
}) => {
  const { button, field, group, inspector, region, tab, textbox, expectJson, pick } = editorOn(page);
  const { id } = await addPipeline(WANTED);
  const yaml = textbox('Pipeline as YAML');
  const column = (table: string, name: string) => group(`Table ${table}`).locator(`[data-column="${name}"]`);
  await page.goto(`/pipelines/${id}/edit`);

  await test.step('a column is dragged into the tree, and moved by the keyboard', async () => {
    await group('Columns')
      .getByTitle('price:')
      .dragTo(field('id'), { targetPosition: { x: 60, y: 4 } });
    await field('price').click();
    await page.keyboard.press('Alt+ArrowDown');
    await expect(page.getByRole('treeitem')).toHaveText([/^books/, /^id/, /^price/, /^title/]);
    await page.keyboard.press('Escape');
  });

  await test.step('a join with no foreign key is drawn in the diagram', async () => {
    await tab('Diagram').click();
    await button('Show the side panes').click();
    await pick(button('Add table'), 'prizes');
    await column('books', 'id').dragTo(column('prizes', 'winner'), { steps: 3 });
    await expectJson('Document').toEqual({
      id: 1,
      price: 12.5,
      title: 'Tides',
      prizes: [{ id: 1, name: 'Golden Buoy' }],
    });
    await expect(inspector).toContainText(/CREATE INDEX.*prizes.*winner/i);
    await button('Close the inspector').click();
    await column('books', 'title').click();
    await expect(textbox('Name')).toHaveValue('title');
    await expectAccessible(page);
  });

  await test.step('a relation is removed by Delete in the diagram, and by the inspector', async () => {
    await button('Hide the side panes').click();
    for (const remove of [() => page.keyboard.press('Delete'), () => button('Remove prizes').click()]) {
      await column('prizes', 'name').click();
      await group('Table prizes').getByRole('button').first().click();
      for (const table of ['books', 'prizes']) await expect(group(`Table ${table}`)).toBeInViewport({ ratio: 1 });
      await remove();
      await expect(group('Table prizes')).toBeHidden();
      await button('Undo').click();
    }
  });

  await test.step('the YAML shows those edits, marks an error on its line, and edits back', async () => {
    await tab('YAML').click();
    await expect(yaml).toContainText('match: { id: winner }');
    await yaml.getByText('name: title').click();
    await page.keyboard.press('End');
    await page.keyboard.insertText('\n      - { name: shelf, kind: constant, valeu: A }');
    await expect(page.getByRole('list', { name: 'Problems in the YAML' })).toContainText(/Line 12.*valeu.*value/);
    await expectAccessible(page);
    await page.reload();
    await yaml.getByText('valeu: A').click();
    await page.keyboard.press('End');
    await page.keyboard.press('Shift+Home');
    await page.keyboard.insertText('- { name: shelf, kind: constant, value: A }');
    await expectJson('Document').toMatchObject({ shelf: 'A', price: 12.5 });
  });

  await tab('Fields').click();
  await button('Undo').click();
  await expect(field('shelf')).toBeHidden();
  await expect(field('prizes')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+z');
  await expect(field('shelf')).toBeVisible();

  await page.setViewportSize({ width: 390, height: 844 });
  await page.reload();
  await field('shelf').click();
  await expect(button('Actions for shelf')).toBeInViewport({ ratio: 1 });
  await button('Discard').click();
  await button('preview').click();
  await expect(region('Preview')).toBeInViewport({ ratio: 1 });
  await expectJson('Document').toEqual({ id: 1, title: 'Tides' });
});

test('a new field that is given another column takes its name, and so does its tie-breaker', async ({
  page,
  addPipeline,
}) => {
  const { button, checkbox, field, group, tab, pick } = editorOn(page);
  const { id } = await addPipeline({ ...WANTED, indexes: [{ ...BOOKS, search: { rankBy: [{ field: 'id' }] } }] });
  await page.goto(`/pipelines/${id}/edit`);
  await checkbox('price', group('Columns')).check();
  await tab('Search').click();
  await button('Add a tie-breaker').click();
  const second = page.getByRole('combobox', { name: 'Tie-breaker 2' });
  await pick(second, 'price');
  await tab('Fields').click();
  await field('price').click();
  await pick('Column', 'lat');
  await expect(field('lat')).toBeVisible();
  await tab('Search').click();
  await expect(second).toHaveText('lat');
});

test('a save conflict is merged, a version restored, and the pipeline renamed, duplicated and deleted', async ({
  page,
  api,
  addPipeline,
}) => {
  const { button, checkbox, dialog, field, group, tab, textbox, fromMenu, pick, save } = editorOn(page);
  const { id, name, definition } = await addPipeline(WANTED);
  const stored = () => api(getPipeline, { params: { id } });
  await page.goto(`/runs/${(await api(startRun, { params: { id }, body: { mode: 'full' } })).id}`);
  await expect(runStatus(page)).toHaveText('Succeeded');
  await page.goto(`/pipelines/${id}/edit?view=settings`);

  await pick('Data mode', 'Append');
  await checkbox('Compress requests').uncheck();
  await page.getByText('Batches and retries').click();
  await textbox('Requests at once').fill('99');
  await expect(textbox('Requests at once')).toHaveAccessibleDescription(/32/);
  await textbox('Requests at once').fill('3');
  await button('Save').click();
  await expect(dialog).toContainText('No rebuild is needed');
  await expect(group('Changed lines')).toContainText('dataMode: append');
  await textbox('Note').focus();

  const theirs = [{ ...BOOKS, fields: [...BOOKS.fields!, { name: 'price', type: 'decimal' as const }] }];
  await api(savePipeline, { params: { id }, body: { definition: { ...definition, indexes: theirs }, baseVersion: 1 } });
  // The editor may have noticed by itself, and then the button is already disabled.
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText(/saved version 2 while you edited version 1.*field price added/);
  await expectAccessible(page);
  expect((await stored()).definition.destinations).toEqual(definition.destinations);
  await button('Put my changes on top').click();
  await button('Save version 3').click();
  await expect(dialog).toBeHidden();
  const destinations = [{ connection: `${name}_search`, dataMode: 'append', gzip: false, concurrency: 3 }];
  expect((await stored()).definition).toEqual({ ...definition, destinations, indexes: theirs });

  await tab('Fields').click();
  await checkbox('title').uncheck();
  await save(4);
  await button('History').click();
  await dialog.getByRole('button', { name: 'Version 1' }).click();
  await expect(dialog.getByRole('list', { name: 'Changes' })).toContainText('field title removed');
  await expectAccessible(page);
  await button('Restore version 1').click();
  await expect(field('title')).toBeVisible();
  await expect(field('price')).toBeHidden();
  expect(await stored()).toMatchObject({ version: 5, definition });

  await page.getByRole('link', { name }).click();
  await fromMenu(`Actions for ${name}`, 'Rename');
  await textbox('Name').fill(`${name} renamed`);
  await button('Rename').click();
  await fromMenu(`Actions for ${name} renamed`, 'Duplicate');
  await button('Duplicate').click();
  await expect(field('title')).toBeVisible();
  await page.getByRole('link', { name: `${name} renamed copy` }).click();
  await fromMenu(`Actions for ${name} renamed copy`, 'Delete');
  await expect(dialog).toContainText('Deletes 1 version');
  await button('Delete pipeline').click();
  await expect(page).toHaveURL(/\/pipelines$/);
  const names = (await api(listPipelines)).items.map((pipeline) => pipeline.name);
  expect(names.filter((each) => each.startsWith(name))).toEqual([`${name} renamed`]);
});

test('a changed table, a wrong password and a dead engine are named, and editing goes on', async ({
  page,
  api,
  addPipeline,
  servers,
}) => {
  const { button, field, inspector, region, tab, expectJson, pick, save } = editorOn(page);
  const proxy = await startTcpProxy(servers.meilisearch.url);
  const { id, name, source, engine } = await addPipeline({ ...WANTED, engineUrl: proxy.url });
  const preview = region('Preview');
  await page.goto(`/pipelines/${id}/edit`);
  await expectJson('Document').toEqual({ id: 1, title: 'Tides' });
  await button('Run').click();
  await expect(runStatus(page)).toHaveText('Succeeded');

  await source.query('alter table books rename title to heading; alter table books add subtitle text');
  await page.goto(`/pipelines/${id}/edit`);
  await button('1 problem').click();
  await page.getByRole('menuitem').click();
  await expect(inspector).toContainText(/no column "title"/);
  await pick('Column', 'heading');
  await button('Add new column subtitle').click();
  await expectJson('Document').toEqual({ id: 1, title: 'Tides', subtitle: null });
  await tab('Mapping').click();
  await expect(preview).toContainText(
    /1 difference from the existing index, which holds 4 documents.*searchableAttributes\+ subtitle/,
  );
  await expect(preview).not.toContainText('refused');
  await tab('Settings').click();
  await pick('Data mode', 'Must be empty');
  await expect(preview).toContainText('A full load would be refused');
  await expectAccessible(page);
  await tab('Fields').click();
  await expect(page).not.toHaveURL(/view=settings/);

  const connection = (await api(listConnections)).items.find((each) => each.name === name)!;
  const url = Object.assign(new URL(source.url), { password: 'wrong' }).href;
  await api(updateConnection, { params: { id: connection.id }, body: { name, settings: { type: 'postgres', url } } });
  proxy.set('cut');
  await page.reload();
  await expect(region('Tables')).toContainText('password');
  await expect(preview).toContainText(new RegExp(`could not be read.*${new URL(proxy.url).host}`));
  await field('id').click();
  await inspector.getByRole('combobox', { name: 'Column' }).click();
  await expect(page.getByRole('dialog', { name: 'Column choices' })).toContainText(/could not be read.*password/);
  await page.keyboard.press('Escape');
  await inspector.getByRole('checkbox', { name: 'Sortable' }).check();
  await expectJson('Mapping').toMatchObject({
    settings: { searchableAttributes: ['title', 'subtitle'], sortableAttributes: ['id'] },
  });
  await expect(preview.locator('[data-highlighted]')).toHaveText(['"primaryKey": "id",', '"id"']);
  await save(2);
  expect(await engine.count(`${name}_books`)).toBe(4);
  await proxy.stop();
});
