import type { FieldType, LeafFlags } from '../definition/field';
import { plainName } from './column-names';
import { isShared, type FoundRelation } from './relations';

const HEADLINE = /^(title|name|headline|subject|label|(display|full|first|last)_name)$/;
const CATEGORY =
  /(^|_)(status|state|type|kind|category|genre|brand|country|city|region|colou?r|size|material|language|locale|currency|tier|tags?)$/;
const MEASURE = /(^|_)(price|amount|total|rating|stars|score|rank|popularity|year|stock|quantity)(_|$)/;
const DATE = /^(date_)?(created|published|released?|posted)|_date$/;

/** Few fields are searched, since each one costs indexing time; the rest are guessed from type and name. */
export function guessFlags(name: string, type: FieldType, embedded: boolean): LeafFlags {
  const plain = plainName(name);
  switch (type) {
    case 'text':
    case 'keyword':
      if (HEADLINE.test(plain)) return embedded ? { searchable: true } : { searchable: true, weight: 3 };
      if (CATEGORY.test(plain)) return { facet: true };
      return type === 'text' && !embedded ? { searchable: true } : {};
    case 'identifier':
      return { searchable: true };
    case 'enum':
      return { facet: true };
    case 'boolean':
      return { filterable: true };
    case 'short':
    case 'integer':
    case 'long':
    case 'float':
    case 'double':
    case 'decimal':
      if (!MEASURE.test(plain)) return {};
      return embedded ? { filterable: true } : { filterable: true, sortable: true };
    case 'date':
    case 'timestamp':
      return DATE.test(plain) && !embedded ? { filterable: true, sortable: true } : {};
    default:
      return {};
  }
}

export function isHeadline(name: string): boolean {
  return HEADLINE.test(plainName(name));
}

/** The name of a shared row, such as a brand or a tag, is what people narrow a search by. */
export function namesSharedRow(found: FoundRelation, column: string): boolean {
  return isShared(found) && /^(name|label)$/i.test(column);
}

export function isCategory(name: string): boolean {
  return CATEGORY.test(plainName(name));
}
