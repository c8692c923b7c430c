import { expect, it } from 'vitest';
import { differenceLines } from './difference-lines';

it.each([
  ['["a","b"]', '["b","c"]', ['− a', '+ c']],
  ['["a","b"]', '["b","a"]', ['now in the order b, a']],
  [
    '{"type":"text","index":true,"fields":{"raw":{"type":"keyword"}}}',
    '{"type":"long","index":true}',
    ['type: text → long', 'fields.raw.type: keyword → unset'],
  ],
  [undefined, '{"type":"integer","index":true}', ['integer']],
  ['"id"', '"sku"', ['id → sku']],
])('tells %s from %s', (existing, derived, lines) => {
  expect(differenceLines({ existing, derived })).toEqual(lines);
});
