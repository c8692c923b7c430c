import { expectAccessible } from './support/axe';
import { editorOn } from './support/editor';
import { runStatus, test } from './support/operating';
import { expect } from './support/test';

const SHOP = `
  create table categories (id int primary key, parent_id int references categories, name text not null);
  create table tags (id int primary key, label text not null);
  create table brands (id int primary key, name text not null);
  create table stores (id int primary key, city text not null);
  create table products (
    id int primary key, title text not null, category_id int references categories, tag_ids int[], meta jsonb
  );
  create table inventory (id int primary key, product_id int references products, store_id int references stores, units int);
  create index on categories (parent_id);
  create index on inventory (product_id);

  insert into categories values (1, null, 'Outdoors'), (2, 1, 'Shelters'), (3, 2, 'Domes'), (4, null, 'Kitchen');
  insert into tags values (1, 'waterproof'), (2, 'ultralight');
  insert into brands values (1, 'Mossbank');
  insert into stores values (1, 'Bergen'), (2, 'Kendal');
  insert into products values (1, 'Summit', 3, '{2,1}', '{"brand": {"id": 1}}'), (2, 'Drift', 2, '{1}', '{}'), (3, 'Ember', 4, '{}', null);
  insert into inventory values (1, 1, 2, 5), (2, 1, 1, 3), (3, 1, 1, 4), (4, 3, 2, 9);
`;

test('breadcrumbs, an array relation and grouped stock are built by clicking, and found by searching', async ({
  page,
  addPipeline,
}) => {
  const { button, checkbox, field, group, inspector, tab, textbox, expectJson, fromMenu, pick } = editorOn(page);
  const { id, name, engine } = await addPipeline({
    sql: SHOP,
    engine: 'meilisearch',
    indexes: [
      {
        name: 'products',
        table: 'products',
        fields: [
          { name: 'id', type: 'long' },
          { name: 'title', type: 'text', searchable: true },
        ],
      },
    ],
  });
  await page.goto(`/pipelines/${id}/edit`);

  await test.step('the three shapes, as the tables pane offers them', async () => {
    await fromMenu('Aggregate category_path', 'Values');
    await expect(checkbox('Farthest first')).toBeChecked();
    await textbox('Most levels').fill('2');
    await expect(page.getByText('has more levels than its "maxDepth" of 2')).toBeVisible();
    await textbox('Most levels').fill('');

    await fromMenu('Aggregate tags', 'Values');
    await expect(inspector).toContainText('USING gin ("tag_ids")');

    await fromMenu('Aggregate inventories', 'Groups');
    await expect(group('Group by')).toContainText('store_id');
    await fromMenu('Add field', 'Max');
    await expect(field('inventories_by_store.max_units')).toBeVisible();
    await expectJson('Document').toEqual({
      id: 1,
      title: 'Summit',
      category_path: ['Outdoors', 'Shelters', 'Domes'],
      tag_labels: ['ultralight', 'waterproof'],
      inventories_by_store: [
        { store_id: 1, count: 2, sum_units: 7, max_units: 4 },
        { store_id: 2, count: 1, sum_units: 5, max_units: 5 },
      ],
    });
    await field('inventories_by_store.sum_units').click();
    await expect(checkbox('Filterable')).toBeChecked();
  });

  await test.step('a key inside JSON, and a query as the root', async () => {
    await field('title').click();
    await pick(button('Join another table'), 'brands');
    await pick('Column of products', 'meta');
    await checkbox('Look for the key inside meta').check();
    await textbox('Path in meta').pressSequentially('brand.id');
    await expectJson('Document').toMatchObject({ brand: { name: 'Mossbank' } });
    await expectAccessible(page);

    await field('Index products').click();
    await button('Read a query instead').click();
    await textbox('Query').fill('select id, upper(title) as title, category_id, tag_ids, meta from products');
    await expectJson('Document').toMatchObject({ title: 'SUMMIT' });
    await expect(group('Follows')).toContainText('products');

    await button('Close the inspector').click();
    await tab('Diagram').click();
    await expect(group('Table categories')).toContainText('parent_id → id');
    await expect(group('Table brands')).toContainText('meta.brand.id');
    await expect(group('Table products')).toBeVisible();
  });

  await button('Run').click();
  await button('Save and run').click();
  await expect(runStatus(page)).toHaveText('Succeeded', { timeout: 90_000 });
  const find = async (search: object) => {
    const { hits } = await engine.call<{ hits: { id: number }[] }>('POST', `/indexes/${name}_products/search`, search);
    return hits.map((hit) => hit.id).sort();
  };
  expect(await find({ q: 'outdoors' })).toEqual([1, 2]);
  expect(await find({ q: 'ultralight' })).toEqual([1]);
  expect(await find({ filter: 'inventories_by_store.sum_units > 7' })).toEqual([3]);
});
