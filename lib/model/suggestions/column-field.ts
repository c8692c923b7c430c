import type { Column } from '../catalog';
import type { Field } from '../definition/field';
import { plainName } from './column-names';
import { guessFlags, isCategory } from './search-flags';
import { isPoint, suggestType, type SuggestedType } from './suggest-type';

const CODE = /(^|_)(sku|isbn|ean|upc|gtin|barcode|mpn|(part|serial|order|invoice|model)_(no|number))$/;
const EXACT = /(^|_)(id|code|slug|url|uri|website|email|phone|fax|path|zip|postcode)$/;

/** The catalog cannot tell prose from a code or a label, so the column's name decides. */
export function columnType(column: Column): SuggestedType {
  const suggested = suggestType(column);
  const name = plainName(column.name);
  if (suggested.type !== 'text') return suggested;
  if (CODE.test(name)) return { ...suggested, type: 'identifier' };
  return EXACT.test(name) || isCategory(name) ? { ...suggested, type: 'keyword' } : suggested;
}

/** Engines read a dot as nesting and keep a leading underscore for themselves. */
export function fieldName(column: string): string {
  return column.replaceAll('.', '_').replace(/^_+(?=.)/, '');
}

export function columnField(column: Column, { embedded }: { embedded: boolean }): Field {
  const name = fieldName(column.name);
  if (isPoint(column.type)) return { name, kind: 'geo', column: column.name, filterable: true, sortable: true };
  const type = columnType(column);
  const { sortable, ...flags } = guessFlags(column.name, type.type, embedded);
  const source = name === column.name ? {} : { column: column.name };
  return { name, ...source, ...type, ...flags, ...(sortable && !type.array && { sortable }) };
}
