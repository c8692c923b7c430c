import type { Page } from '@playwright/test';
import { testEngine } from '@/lib/destinations/testing/engines';
import { uniqueName } from '@/lib/local/testing';
import { deletePipeline } from '@/lib/model/api/pipelines';
import { expectAccessible } from './support/axe';
import { editorOn, LIBRARY } from './support/editor';
import { goTo, runStatus, test } from './support/operating';
import { ADMIN, expect, SIGNED_OUT } from './support/test';

const pipelineOf = (page: Page) => ({ params: { id: new URL(page.url()).pathname.split('/')[2]! } });

test.describe('signed out', () => {
  test.use({ storageState: SIGNED_OUT });

  test('from signing in to finding a nested value in Meilisearch, by clicking', async ({
    page,
    api,
    createSource,
    servers,
  }) => {
    const { button, checkbox, dialog, textbox, embed, expectJson } = editorOn(page);
    const [name, shop, engine] = [uniqueName('shop'), await createSource(), await testEngine('meilisearch')];
    const addConnection = async (role: string, values: Record<string, string>) => {
      await button(`Add ${role}`).click();
      for (const [label, value] of Object.entries(values)) await dialog.getByLabel(label, { exact: true }).fill(value);
      await button('Save').click();
      await expect(
        page.getByRole('radiogroup', { name: role }).getByLabel(values.Name!, { exact: true }),
      ).toBeChecked();
    };

    await page.goto('/');
    await page.getByLabel('Email').fill(ADMIN.email);
    await page.getByLabel('Password').fill(ADMIN.password);
    await button('Sign in').click();
    await goTo(page, 'Pipelines');
    await page.getByRole('link', { name: 'New pipeline' }).first().click();
    await addConnection('source', { Name: name, URL: shop.url });
    await addConnection('destination', {
      Name: `${name}_search`,
      URL: engine.url,
      'API key': servers.meilisearch.apiKey,
    });
    await checkbox('products').check();
    await textbox('Pipeline name').fill(name);
    await expectAccessible(page);
    await button('Open the editor').click();

    for (const relation of ['brand', 'reviews', 'tags']) await embed(relation);
    await button('Soft delete by deleted_at').click();
    const [first] = await shop.query(`
      select title, price::float8, json_build_object('name', name, 'city', city) as brand,
        (select json_agg(json_build_object('stars', stars, 'body', body) order by id) from reviews where product_id = 1) as reviews,
        (select json_agg(tags order by id) from tags join product_tags on tag_id = id where product_id = 1) as tags
      from products join brands on brands.id = brand_id where products.id = 1`);
    await expectJson('Document').toMatchObject(first!);

    const pipeline = pipelineOf(page);
    await button('Run').click();
    await expect(dialog).toContainText('A first load is needed: products');
    await button('Save and run').click();
    await expect(runStatus(page)).toHaveText('Succeeded', { timeout: 90_000 });

    const expected = await shop.query(`
      select products.id::int from products join brands on brands.id = brand_id
      where name = 'Yamakaze' and deleted_at is null order by 1`);
    const index = `${name}_products`;
    const { hits } = await engine.call<{ hits: { id: number }[] }>('POST', `/indexes/${index}/search`, {
      q: 'yamakaze',
      limit: 1000,
      attributesToRetrieve: ['id'],
    });
    expect(expected.length).toBeGreaterThan(100);
    expect(hits.toSorted((one, other) => one.id - other.id)).toEqual(expected);
    expect(await engine.count(index)).toBe(2925);
    await api(deletePipeline, pipeline);
    await engine.dropAll(name);
  });
});

test('a document with every relation, an aggregate, a point and filters is built without YAML', async ({
  page,
  api,
  addPipeline,
}) => {
  const { button, checkbox, field, group, inspector, region, tab, textbox, ...editor } = editorOn(page);
  const { embed, expectJson, fromMenu, pick, showRow } = editor;
  const { name } = await addPipeline({
    sql: LIBRARY,
    engine: 'opensearch',
    indexes: [{ name: 'tags', table: 'tags', allColumns: true }],
  });
  const addCondition = async (column: string, operator: string, value: string) => {
    await fromMenu('Add filter', 'Condition');
    await pick('Filter column', column);
    await pick('Operator', operator);
    await textbox('Value').fill(value);
  };

  await page.goto(`/pipelines/new?source=${name}&destination=${name}_search`);
  await checkbox('books').check();
  await textbox('Pipeline name').fill(`${name} books`);
  await button('Open the editor').click();
  await expect(checkbox('edit_token')).not.toBeChecked();

  await test.step('the four relations, one with another inside it', async () => {
    await checkbox('author_id').uncheck();
    for (const relation of ['author', 'cover', 'chapters', 'tags']) await embed(relation);
    await button('Open author').click();
    await checkbox('country_id').uncheck();
    await embed('country');
    await field('chapters').click();
    await textbox('Limit').fill('2');
    await button('Add order').click();
    await pick('Order by', 'pages');
    await pick('Direction', 'descending');
    await inspector.getByRole('checkbox', { name: 'Nested' }).check();
    await expectAccessible(page);
    await button('Back to books').click();
  });

  await test.step('an aggregate with a filter, a point, an object and a transform', async () => {
    await fromMenu('Aggregate chapters', 'Sum');
    await addCondition('heading', '≠', 'Flood');
    await button('Make a point of lat and lon').click();
    await field('title').click();
    await pick(button('Add to transforms'), 'trim');
    await pick(button('Add to transforms'), 'uppercase');
    await field('price').click();
    await fromMenu('Actions for price', 'Wrap in an object');
    await fromMenu('Actions for group', 'Rename');
    await textbox('Field name').fill('sale');
    await page.keyboard.press('Enter');
  });

  await test.step('a root filter and soft delete', async () => {
    await field('Index books').click();
    await addCondition('price', '>', '0');
    await pick('Marker column', 'deleted_at');
    await expectAccessible(page);
  });

  await expectJson('Document').toEqual({
    id: 1,
    title: 'TIDES',
    sale: { price: 12.5 },
    location: { lat: 60.39, lon: 5.32 },
    author: { id: 1, name: 'Anonymous', country: { id: 1, name: 'Norway' } },
    cover: { colour: 'teal' },
    chapters: [
      { id: 2, heading: 'Flood', pages: 30 },
      { id: 3, heading: 'Slack', pages: 25 },
    ],
    tags: [
      { id: 1, label: 'sea' },
      { id: 2, label: 'science' },
    ],
    sum_pages: 35,
  });
  await field('cover.colour').click();
  await expect(group('Document').locator('[data-highlighted]')).toHaveText(['"colour": "teal"']);

  await button('Next row').click();
  await expectJson('Document').toEqual({
    id: 4,
    title: 'BLANK',
    sale: { price: 3 },
    location: null,
    author: null,
    cover: null,
    chapters: [],
    tags: [],
    sum_pages: null,
  });
  await showRow('2');
  await expect(region('Preview')).toContainText(/Not in the index.*price/);
  await showRow('3');
  await expect(region('Preview')).toContainText(/Not in the index.*deleted_at/);

  await tab('Mapping').click();
  await expect(region('Preview')).toContainText('This index does not exist yet.');
  await expectJson('Mapping').toMatchObject({
    mappings: {
      dynamic: 'strict',
      properties: {
        id: { type: 'integer' },
        title: { type: 'text' },
        sale: { properties: { price: { type: 'double' } } },
        location: { type: 'geo_point' },
        author: { properties: { country: { properties: { name: { type: 'text' } } } } },
        cover: { properties: { colour: { type: 'keyword' } } },
        chapters: { type: 'nested', properties: { pages: { type: 'integer' } } },
        tags: { properties: { label: { type: 'text' } } },
        sum_pages: { type: 'double' },
      },
    },
  });

  await tab('SQL').click();
  await expect(group('Query')).toContainText('"public"."book_tags"');
  await expect(group('Plan')).toContainText('Scan');
  await tab('Settings').click();
  await textbox('Shards').fill('2');
  await expectAccessible(page);
  await tab('Mapping').click();
  await expectJson('Mapping').toMatchObject({ settings: { number_of_shards: 2 } });

  await tab('Check rows').click();
  await button('Check 1,000 rows').click();
  await expect(region('Preview')).toContainText('None of 2 documents would be rejected');
  await expect(page.getByRole('row', { name: 'location' })).toContainText('50%');
  await expectAccessible(page);
  await editor.save(2);
  await api(deletePipeline, pipelineOf(page));
});
