import type { Route } from '@playwright/test';
import { getPipeline } from '@/lib/model/api/pipelines';
import { startRun } from '@/lib/model/api/runs';
import { FILMS_SQL, RATING, TITLE } from '@/lib/sync/testing/films';
import { ID } from '@/lib/sync/testing/items';
import { expectAccessible } from './support/axe';
import { editorOn } from './support/editor';
import { button, card, goTo, health, test } from './support/operating';
import { shoot } from './support/shoot';
import { expect } from './support/test';

const AWAY = { code: 'internal', message: 'The database is away.' };
const away = (route: Route) => route.fulfill({ status: 500, json: AWAY });

test('a release that breaks search is held, compared, mended, promoted and rolled back', async ({
  page,
  api,
  addPipeline,
}) => {
  const { id, name, engine } = await addPipeline({
    sql: FILMS_SQL,
    engine: 'meilisearch',
    indexes: [{ name: 'films', table: 'films', fields: [ID, TITLE, { ...RATING, sortable: true }] }],
  });
  const editor = editorOn(page);
  const titles = async (q: string) => {
    const { hits } = await engine.call<{ hits: { title?: string }[] }>('POST', `/indexes/${name}_films/search`, { q });
    return hits.map(({ title }) => title).sort();
  };
  const DINOSAURS = ['Dinosaur 1', 'Dinosaur 2', 'Dinosaur 3'];
  const box = page.getByLabel('Search the index');
  async function applyFromEditor(version: number) {
    await editor.fromMenu('Run', 'Apply the newest version');
    await expect(editor.dialog).toContainText('A rebuild is needed: films');
    await shoot(page, `save${version}`);
    await editor.button('Save and run').click();
    await expect(page.getByText(new RegExp(`^Version ${version} of .+ is held`))).toBeVisible();
  }
  await api(startRun, { params: { id }, body: { mode: 'live' } });

  await test.step('a search becomes a test, and a synonym is released in place', async () => {
    await page.goto(`/pipelines/${id}?tab=search`);
    await box.fill('dinosuar');
    await expect(card(page, '3 hits').locator('mark')).toHaveText(['Dinosaur', 'Dinosaur', 'Dinosaur']);
    await button(page, 'Expect 2').click();
    await button(page, 'Save as test').click();
    await button(page, 'Save the test').click();
    await expect(card(page, 'Tests')).toContainText('Passes:"dinosuar"3 hits');
    expect((await api(getPipeline, { params: { id } })).definition.indexes[0]!.tests).toEqual([
      { query: 'dinosuar', includes: [2] },
    ]);

    await editor.textbox('Synonyms').fill('lizard, dinosaur');
    await button(page, 'Save and release').click();
    await expect(editor.dialog).toContainText('settings only, changed in place');
    await button(editor.dialog, 'Save and release').click();
    await expect.poll(() => titles('lizard')).toEqual(DINOSAURS);
    await expectAccessible(page);
    await shoot(page, 'search');
  });

  await test.step('an edit shows its changes, breaks search and is held', async () => {
    await page.goto(`/pipelines/${id}/edit?view=settings&preview=changes`);
    await editor.pick('Approval', 'Always by a person');
    await editor.tab('Search').click();
    await expect(editor.textbox('Expected keys')).toHaveValue('2');
    await shoot(page, 'editor-search');
    await editor.tab('Fields').click();
    await editor.field('title').click();
    await editor.pick('Column', 'views');
    await expect(editor.region('Preview')).toContainText('Of 120 documents: 120 changed.');
    await expectAccessible(page);
    await shoot(page, 'changes');
    await applyFromEditor(4);

    await goTo(page, 'Overview');
    await page.route('**/api/v1/pipelines/*/versions/4', away);
    await card(page, 'Needs attention').getByRole('link', { name: 'Review it' }).click();
    await expect(card(page, 'What changed in the mapping')).toContainText(AWAY.message);
    await expect(card(page, 'What changes in the documents')).toContainText(AWAY.message);
    await page.unrouteAll();
    await button(card(page, 'What changed in the mapping'), 'Try again').click();
    await expect(card(page, 'What changes in the documents')).toContainText('120 changed');
    await expect(card(page, 'Tests')).toContainText('"dinosuar" lacks key 2 in its first 10.');
    await box.fill('dinosaur');
    await expect(card(page, 'Serving v3: 3 hits')).toBeVisible();
    await expect(card(page, 'Candidate v4: 0 hits')).toBeVisible();
    expect(await titles('dinosaur')).toEqual(DINOSAURS);
    await expectAccessible(page);
    await shoot(page, 'release');
  });

  await test.step('the mended version waits for approval, and is promoted', async () => {
    await page.goto(`/pipelines/${id}/edit?field=title`);
    await editor.pick('Column', 'title');
    await editor.button('Add to transforms').click();
    await page.getByRole('option', { name: 'uppercase' }).click();
    await applyFromEditor(5);
    await page.getByRole('link', { name: 'Review the release' }).click();
    await expect(page.getByText('It passed every gate, and waits for approval.')).toBeVisible();
    expect(await titles('dinosaur')).toEqual(DINOSAURS);
    await button(page, 'Promote').click();
    await button(editor.dialog, 'Promote').click();
    await expect.poll(() => titles('dinosaur')).toEqual(DINOSAURS.map((title) => title.toUpperCase()));
  });

  await test.step('one click takes it back', async () => {
    await page.route('**/api/v1/pipelines/*/releases', away);
    await page.goto(`/pipelines/${id}`);
    await expect(card(page, 'Roll back')).toContainText(AWAY.message);
    await page.unrouteAll();
    await expect(card(page, 'Roll back')).toContainText(/Version 3 of .+ kept fresh · goes in 23 hours/);
    await shoot(page, 'pipeline');
    await button(card(page, 'Roll back'), 'Roll back').click();
    await button(editor.dialog, 'Roll back').click();
    await expect.poll(() => titles('lizard')).toEqual(DINOSAURS);
    await expect(card(page, 'Timeline')).toContainText(/Rolled back.+Promoted/);
    await expect(health(page)).toHaveText('Healthy');
  });
});
