import type { Page } from '@playwright/test';
import { deletePipeline, duplicatePipeline, getPipeline, savePipeline } from '@/lib/model/api/pipelines';
import { listRuns } from '@/lib/model/api/runs';
import type { Field } from '@/lib/model/definition/field';
import { expectAccessible } from './support/axe';
import { editorOn, LIBRARY } from './support/editor';
import { runStatus, test } from './support/operating';
import { expect } from './support/test';

const ID: Field = { name: 'id', type: 'integer' };
const TITLE: Field = { name: 'title', type: 'text', searchable: true };
const PRICE: Field = { name: 'price', type: 'decimal' };
const CHAPTERS: Field = {
  name: 'chapters',
  kind: 'has_many',
  table: 'chapters',
  match: { id: 'book_id' },
  limit: 5,
  fields: [ID],
};
const booksWith = (...fields: Field[]) => [{ name: 'books', table: 'books', fields }];
const WANTED = { sql: LIBRARY, engine: 'meilisearch' as const, indexes: booksWith(ID, TITLE, PRICE, CHAPTERS) };

async function rename(page: Page, from: string, to: string): Promise<void> {
  const { field, textbox } = editorOn(page);
  await field(from).click();
  await textbox('Name').fill(to);
}

test('each tab keeps its own draft, and that of a closed tab is offered', async ({ page, context, addPipeline }) => {
  const { id } = await addPipeline(WANTED);
  const first = editorOn(page);
  await page.goto(`/pipelines/${id}/edit`);
  await rename(page, 'title', 'heading');

  const other = await context.newPage();
  const second = editorOn(other);
  await other.goto(`/pipelines/${id}/edit`);
  await rename(other, 'price', 'cost');
  await second.save(2);
  await page.reload();
  await expect(first.field('heading')).toBeVisible();
  await expect(page.getByText('saved version 2 while you edited version 1')).toBeVisible();

  // A tab that a page opens starts with a copy of its session storage, as a duplicated tab does.
  const [twin] = await Promise.all([context.waitForEvent('page'), page.evaluate(() => void open(location.href))]);
  await rename(twin, 'heading', 'caption');
  await twin.reload();
  await expect(editorOn(twin).field('caption')).toBeVisible();
  await expect(second.button('Open the draft')).toHaveCount(0);
  await page.close();

  await expect(other.getByText(/was left unsaved.*heading/)).toBeVisible();
  await expectAccessible(other);
  await rename(other, 'id', 'key');
  await second.button('Open the draft').click();
  await expect(second.field('heading')).toBeVisible();
  await expect(other.getByText(/was left unsaved.*key/)).toBeVisible();
});

test('text with an error is part of the draft, and comments outlast edits, a save and a restore', async ({
  page,
  api,
  addPipeline,
}) => {
  const { button, dialog, field, fromMenu, pick, save, tab, textbox } = editorOn(page);
  const { id } = await addPipeline(WANTED);
  const yaml = textbox('Pipeline as YAML');
  await page.goto(`/pipelines/${id}/edit?view=yaml`);
  await yaml.getByText('name: price').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText(' # net of tax\n      - { name: edition, kind: constant, valeu: first }');

  await tab('Fields').click();
  await expect(button('1 problem')).toBeVisible();
  await rename(page, 'price', 'cost');
  await field('chapters').click();
  await textbox('Limit').selectText();
  await page.keyboard.type('1,000');
  await page.reload();
  await field('chapters').click();
  await expect(textbox('Limit')).toHaveValue('1,000');
  await expect(field('chapters')).toContainText('first 5');
  await expect(button('2 problems')).toBeVisible();

  await button('Save').click();
  await yaml.getByText('valeu: first').click();
  await page.keyboard.press('End');
  await page.keyboard.press('Shift+Home');
  await page.keyboard.insertText('- { name: edition, kind: constant, value: first, type: keyword }');
  await button('Save').click();
  await expect(textbox('Limit')).toHaveAccessibleDescription(/digits only/);
  await expect(dialog).toBeHidden();
  await fromMenu('1 problem', 'Drop the text');

  await field('edition').click();
  await textbox('Value').fill('1.10');
  await field('cost').click();
  for (const kind of ['SQL', 'Column']) await pick('Kind', kind);
  await save(2);
  const edition = { name: 'edition', kind: 'constant', value: '1.10', type: 'keyword' } as const;
  expect((await api(getPipeline, { params: { id } })).definition.indexes).toEqual(
    booksWith(ID, TITLE, { name: 'cost', column: 'price', type: 'decimal' }, edition, CHAPTERS),
  );

  await page.goto(`/pipelines/${id}/edit?view=yaml`);
  await yaml.getByText('name: cost').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('\n  oops');
  await button('History').click();
  await dialog.getByRole('button', { name: 'Version 1' }).click();
  await button('Restore version 1').click();
  await expect(yaml).not.toContainText('oops');
  await button('Undo').click();
  await expect(yaml).toContainText(/type: decimal } # net of tax\s*oops/);
});

test('a version saved elsewhere is noticed, merged, and never run unseen', async ({ page, api, addPipeline }) => {
  const { button, dialog, field } = editorOn(page);
  const { id, definition } = await addPipeline(WANTED);
  const saveElsewhere = (baseVersion: number, ...fields: Field[]) =>
    api(savePipeline, {
      params: { id },
      body: { definition: { ...definition, indexes: booksWith(...fields) }, baseVersion },
    });
  await page.goto(`/pipelines/${id}/edit`);
  await expect(field('chapters')).toBeVisible();

  // Until the editor next looks, it cannot know.
  await page.route('**/versions?limit=1', (route) => route.abort());
  await saveElsewhere(1, ID, TITLE, PRICE);
  await button('Run').click();
  await expect(page.getByText('Now showing version 2')).toBeVisible();
  await expect(field('chapters')).toBeHidden();
  expect((await api(listRuns, { query: { pipelineId: id } })).items).toEqual([]);
  await page.unrouteAll();

  await rename(page, 'title', 'heading');
  await field('price').click();
  for (let step = 0; step < 2; step += 1) await page.keyboard.press('Alt+ArrowUp');
  await saveElsewhere(2, { ...TITLE, name: 'caption', column: 'title' }, PRICE, ID, CHAPTERS);
  await button('Compare and merge').click();
  await expect(dialog.getByRole('radiogroup', { name: 'books: title (name)' })).toContainText(/heading.*caption/);
  await expectAccessible(page);
  await dialog.getByRole('radio', { name: 'Theirs: caption' }).check();
  await button('Put my changes on top').click();
  await expect(page.getByRole('treeitem')).toHaveText([/^books/, /^price/, /^caption/, /^id/, /^chapters/, /^id/]);
  await button('Run').click();
  await button('Save and run').click();
  await expect(runStatus(page)).toHaveText('Succeeded');
  expect((await api(listRuns, { query: { pipelineId: id } })).items).toMatchObject([{ version: 4 }]);
});

test("a latitude that reads text is marked, and so is another pipeline's index", async ({ page, api, addPipeline }) => {
  const { button, field, inspector, pick, tab, textbox } = editorOn(page);
  const place: Field = { name: 'place', kind: 'geo', lat: 'lat', lon: 'lon' };
  const { id, name } = await addPipeline({ ...WANTED, indexes: booksWith(ID, place) });
  const copy = await api(duplicatePipeline, { params: { id }, body: { name: `${name} copy` } });
  await page.goto(`/pipelines/${copy.id}/edit`);
  await field('place').click();
  await pick('Latitude', 'title');
  await expect(button('1 problem')).toBeVisible();
  await expect(inspector.getByText(/"title" is text.* as a latitude/)).toBeVisible();
  await tab('Settings').click();
  await textbox('Index prefix').fill(name);
  await button('2 problems').click();
  await expect(page.getByRole('menu')).toContainText(`${name}_books`);
  await api(deletePipeline, { params: { id: copy.id } });
});

for (const engine of ['opensearch', 'typesense'] as const) {
  test(`the Mapping tab compares with the index that ${engine} has`, async ({ page, addPipeline }) => {
    const { button, checkbox, field, pick, region, tab, expectJson } = editorOn(page);
    const { id } = await addPipeline({ sql: LIBRARY, engine, indexes: booksWith(ID, TITLE) });
    const preview = region('Preview');
    const differences = preview
      .getByRole('list', { name: 'Differences from the existing index' })
      .getByRole('listitem');
    await page.goto(`/pipelines/${id}/edit?preview=mapping`);
    await expect(preview).toContainText('This index does not exist yet.');
    await button('Run').click();
    await expect(runStatus(page)).toHaveText('Succeeded');

    await page.goto(`/pipelines/${id}/edit?preview=mapping`);
    await expect(preview).toContainText('The same as the existing index, which holds 4 documents.');
    await checkbox('price').check();
    await expect(differences).toHaveText([/added.*price/]);
    await field('title').click();
    await pick('Type', 'long');
    await expect(differences.filter({ hasText: 'title' }).first()).toContainText('changed');
    await expectJson('Mapping').toMatchObject(
      engine === 'opensearch'
        ? { mappings: { properties: { title: { type: 'long' }, price: { type: 'double' } } } }
        : { fields: expect.arrayContaining([expect.objectContaining({ name: 'title', type: 'int64' })]) },
    );
    await tab('Settings').click();
    await pick('Data mode', 'Append');
    await expect(differences.filter({ hasText: 'title' }).first()).toContainText('incompatible');
  });
}

test('undo in the YAML does not take back what a merge brought', async ({ page, api, addPipeline }) => {
  const { button, textbox } = editorOn(page);
  const { id, definition } = await addPipeline(WANTED);
  const yaml = textbox('Pipeline as YAML');
  await page.goto(`/pipelines/${id}/edit?view=yaml`);
  await yaml.getByText('name: price').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText(' # net of tax');
  await api(savePipeline, { params: { id }, body: { baseVersion: 1, definition: { ...definition, onError: 'skip' } } });
  await button('Compare and merge').click();
  await button('Put my changes on top').click();
  await expect(yaml).toContainText('onError: skip');

  await yaml.press('ControlOrMeta+z');
  await expect(yaml).toContainText('onError: skip');
  await button('Undo').click();
  await expect(yaml).not.toContainText('onError: skip');
  await button('Redo').click();
  await expect(yaml).toContainText('onError: skip');
  await yaml.press('ControlOrMeta+z');
  await expect(yaml).toContainText('onError: skip');
  await expect(yaml).toContainText('# net of tax');
});

test('a save whose answer is lost ends as saved, and a double click restores once', async ({ page, addPipeline }) => {
  const { button, dialog, field } = editorOn(page);
  const { id } = await addPipeline(WANTED);
  await page.goto(`/pipelines/${id}/edit`);
  await rename(page, 'title', 'heading');
  await page.route(`**/api/v1/pipelines/${id}`, async (route) => {
    if (route.request().method() === 'GET') return route.continue();
    await route.fetch();
    await route.abort();
  });
  await button('Save').click();
  await button('Save version 2').click();
  await expect(page.getByText('Nothing is left to save: this is version 2')).toBeVisible();
  await expect(dialog).toBeHidden();

  await rename(page, 'price', 'cost');
  await button('History').click();
  await dialog.getByRole('button', { name: /^Version 1/ }).click();
  await button('Restore version 1').dblclick();
  await expect(page.getByText('Restored version 1 as version 3')).toBeVisible();
  await button('Undo').click();
  await expect(field('cost')).toBeVisible();
});

test('a column that is renamed in the source shows without an edit', async ({ page, addPipeline }) => {
  const { button, region } = editorOn(page);
  const { id, source } = await addPipeline(WANTED);
  await page.goto(`/pipelines/${id}/edit`);
  await expect(page.getByText('No problems')).toBeVisible();
  await expect(region('Preview')).toContainText('Tides');
  await source.query('alter table books rename price to cost');
  await expect(button('1 problem')).toBeVisible();
  await expect(region('Preview')).toContainText('has no column "price"');
  await expect(region('Tables')).toContainText('cost');
});

test('a variable that is added again keeps its values', async ({ page, addPipeline }) => {
  const { button, group } = editorOn(page);
  const indexes = [{ table: 'books', forEach: { locale: ['de', 'fr'] }, fields: [ID] }];
  const { id } = await addPipeline({ ...WANTED, indexes });
  await page.goto(`/pipelines/${id}/edit?field=`);
  await button('Add a variable').click();
  await page.getByRole('dialog').getByRole('combobox').fill('locale');
  await page.getByRole('option', { name: 'Use “locale”' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(group('Values of locale')).toContainText(/de.*fr/);
  await expect(page.getByText('There is already a variable named locale.')).toBeVisible();
  await expect(button('Save')).toBeDisabled();
});

test('a tree of 2,000 fields draws only the rows in view', async ({ page, addPipeline }) => {
  const { button, field, pick, textbox } = editorOn(page);
  const fields = Array.from({ length: 1999 }, (_, at): Field => ({
    name: `copy_${at}`,
    column: 'title',
    type: 'keyword',
  }));
  const { id } = await addPipeline({ ...WANTED, indexes: booksWith(ID, ...fields) });
  await page.goto(`/pipelines/${id}/edit`);
  await field('id').click();
  await page.keyboard.press('End');
  await expect(field('copy_1998')).toBeInViewport();
  await pick(button('Find a field'), 'copy_30');
  await textbox('Name').fill('found');
  await expect(field('found')).toBeInViewport();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(60);
});
