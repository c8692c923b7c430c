import type { Locator, Page } from '@playwright/test';
import { expect } from './test';

/** Small enough for every expected value to be written out. */
export const LIBRARY = `
  create table countries (id int primary key, name text not null);
  create table authors (id int primary key, name text not null, country_id int references countries);
  create table books (
    id int primary key, author_id int references authors, title text not null, price numeric(6, 2),
    lat float8, lon float8, edit_token text, deleted_at timestamptz
  );
  create table covers (book_id int primary key references books, colour text);
  create table chapters (id int primary key, book_id int not null references books, heading text, pages int);
  create index on chapters (book_id);
  create table tags (id int primary key, label text not null);
  create table book_tags (book_id int references books, tag_id int references tags, primary key (book_id, tag_id));
  create table prizes (id int primary key, winner int, name text);

  insert into countries values (1, 'Norway');
  insert into authors values (1, 'Anonymous', 1);
  insert into books values
    (1, 1, '  Tides ', 12.5, 60.39, 5.32, 'hush', null),
    (2, 1, 'Leaflet', 0, null, null, 'hush', null),
    (3, 1, 'Withdrawn', 8, null, null, 'hush', '2024-01-01'),
    (4, null, 'Blank', 3, null, null, 'hush', null);
  insert into covers values (1, 'teal');
  insert into chapters values (1, 1, 'Ebb', 10), (2, 1, 'Flood', 30), (3, 1, 'Slack', 25);
  insert into tags values (1, 'sea'), (2, 'science'), (3, 'unused');
  insert into book_tags values (1, 1), (1, 2);
  insert into prizes values (1, 1, 'Golden Buoy');
`;

/** The parts of the editor, by what a user sees of them. */
export function editorOn(page: Page) {
  const named =
    (role: Parameters<Page['getByRole']>[0]) =>
    (name: string, within: Page | Locator = page) =>
      within.getByRole(role, { name, exact: true });
  const [button, group, region, tab] = [named('button'), named('group'), named('region'), named('tab')];
  const option = (name: string) => page.getByRole('option').filter({ has: page.getByText(name, { exact: true }) });
  const dialog = page.getByRole('dialog');
  return {
    button,
    group,
    region,
    tab,
    dialog,
    field: named('treeitem'),
    checkbox: named('checkbox'),
    textbox: named('textbox'),
    inspector: region('Inspector'),

    async pick(select: string | Locator, name: string): Promise<void> {
      await (typeof select === 'string' ? named('combobox')(select) : select).click();
      await option(name).click();
    },
    async fromMenu(menu: string, item: string): Promise<void> {
      await button(menu).click();
      await page.getByRole('menuitem', { name: new RegExp(`^${item}`) }).click();
    },
    async embed(relation: string): Promise<void> {
      await button(`Embed ${relation}`).click();
      await expect(button(`Open ${relation}`)).toBeVisible();
    },
    async showRow(key: string): Promise<void> {
      await page.getByLabel(/^Key: /).fill(key);
      await page.keyboard.press('Enter');
    },
    async save(version: number): Promise<void> {
      await button('Save').click();
      await button(`Save version ${version}`).click();
      await expect(dialog).toBeHidden();
    },
    /** Polls the JSON of a preview tab. */
    expectJson: (name: 'Document' | 'Mapping') =>
      expect.poll(async () => JSON.parse((await group(name).allTextContents())[0] ?? 'null'), { intervals: [100] }),
  };
}
