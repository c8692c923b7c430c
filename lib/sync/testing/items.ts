import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { PROMPT } from './books';
import type { Rig } from './rig';
import type { SceneOptions } from './scene';

export const ID = { name: 'id', type: 'long' } as const;
export const NAME = { name: 'name', type: 'keyword' } as const;
export const ITEMS: IndexEntry = { name: 'items', table: 'items', fields: [ID, NAME] };
export const ALL_ITEMS = 'select id, name from items order by id';

export function itemsSql(rows: number) {
  return `create table items (id int primary key, name text);
    insert into items select i, 'item ' || i from generate_series(1, ${rows}) i;`;
}

/** A pipeline of one flat table called `items`. */
export function itemsScene(rig: Rig, sql: string, entry?: Partial<IndexEntry>, options?: Partial<SceneOptions>) {
  return rig.scene({ sql, indexes: [{ ...ITEMS, ...entry }], destination: PROMPT, ...options });
}
