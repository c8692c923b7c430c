import type { Column, Table } from '../catalog';
import type { IndexEntry } from '../definition/pipeline';
import type { Filter } from '../definition/relation';
import { setAt, valueAt } from '../edits/at-path';
import type { Path } from '../errors';

export function localeColumn(table: Table | undefined): Column | undefined {
  return table?.columns.find(({ name }) => /^(locale|lang|language)(_?code)?$/i.test(name));
}

/** One index for each locale. Each place, which is the entry or one of its relations, reads only that locale's rows. */
export function byLocale(entry: IndexEntry, places: { place: Path; column: Column }[]): IndexEntry {
  let next: IndexEntry = { ...entry, forEach: { locale: places[0]?.column.type.enumLabels ?? ['en'] } };
  for (const { place, column } of places) {
    const filters = (valueAt(entry, [...place, 'filters']) ?? []) as Filter[];
    const others = filters.filter((filter) => !('column' in filter && filter.column === column.name));
    next = setAt(next, [...place, 'filters'], [...others, { column: column.name, op: 'eq', value: { var: 'locale' } }]);
  }
  return next;
}
