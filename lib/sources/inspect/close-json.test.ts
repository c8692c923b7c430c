import { expect, test } from 'vitest';
import { closeJson } from './close-json';

test.each([
  ['{"a":[1,2', '{"a":[1]}'],
  ['{"a":1,"b', '{"a":1}'],
  ['{"a":{"b":"te', '{"a":{"b":"te…"}}'],
  ['{"a":["x\\u00', '{"a":["x…"]}'],
])('%s is closed as %s', (beginning, closed) => {
  expect(closeJson(beginning)).toBe(closed);
});

test('a document that is cut anywhere is closed as valid JSON', () => {
  const json = String.raw`{"a\"":[1.5e3, {"b": null,"c":[[],{}]},"]},\\\u0001\\u",true],"d": {"e":"\""}}`;
  for (let end = 1; end <= json.length; end++) expect(JSON.parse(closeJson(json.slice(0, end)))).toBeTypeOf('object');
  expect(closeJson(json)).toBe(json);
});
