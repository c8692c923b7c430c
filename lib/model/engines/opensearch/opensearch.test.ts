import { expect, test } from 'vitest';
import type { Destination } from '@/lib/model/definition/destination';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { opensearch } from './opensearch';

function plan(fields: Field[], destination: Partial<Destination> = {}, options?: IndexEntry['options']) {
  return opensearch.plan({
    name: 'things',
    destination: { connection: 'search', ...destination },
    entries: [{ table: 't', fields, options }],
  });
}

test('without autoSubfields only text that is filtered or sorted gets a keyword', () => {
  const fields: Field[] = [
    { name: 'plain', type: 'text' },
    { name: 'sorted', type: 'text', sortable: true },
  ];
  const text = { type: 'text', analyzer: 'indexloom_text' };
  const upTo = (length: number) => ({ ...text, fields: { keyword: { type: 'keyword', ignore_above: length } } });
  const exact = upTo(10_922);
  expect(plan(fields).mapping.mappings).toEqual({ dynamic: 'strict', properties: { plain: upTo(256), sorted: exact } });
  expect(plan(fields, { autoSubfields: false }).mapping.mappings).toEqual({
    dynamic: 'strict',
    properties: { plain: text, sorted: exact },
  });
});

test('options are merged over what is derived, however a setting is spelt', () => {
  const { mapping } = plan(
    [
      { name: 'title', type: 'text', searchable: true, weight: 2, options: { opensearch: { analyzer: 'english' } } },
      { name: 'data', type: 'json', options: { opensearch: { type: 'flat_object' } } },
    ],
    { shards: 1, replicas: 0 },
    {
      opensearch: {
        settings: { index: { number_of_shards: 3 }, 'index.analysis.analyzer.mine.type': 'simple' },
        mappings: { dynamic: false },
      },
    },
  );
  expect(mapping).toMatchObject({
    settings: {
      number_of_shards: 3,
      number_of_replicas: 0,
      'query.default_field': ['title^2'],
      analysis: { analyzer: { mine: { type: 'simple' }, indexloom_text: { tokenizer: 'standard' } } },
    },
    mappings: { dynamic: false, properties: { title: { type: 'text', analyzer: 'english' } } },
  });
  expect(mapping).toHaveProperty('mappings.properties.data', { type: 'flat_object' });
});

test('names that OpenSearch would refuse are errors on their fields', () => {
  const { problems } = plan(['_id', 'a', 'a.b', 'c..d', ' ', 'e.f'].map((name) => ({ name, type: 'keyword' })));
  expect(problems.map(({ code, path }) => [code, path[2]])).toEqual(
    [0, 2, 3, 4].map((position) => ['illegal_field_name', position]),
  );
});

test('a difference is incompatible when the existing field would not hold the values as they are meant', () => {
  const fits = (existing: object, derived: object) => {
    const mapping = (field: object) => plan([{ name: 'x', ...field } as Field]).mapping;
    return opensearch.diff(mapping(derived), mapping(existing)).find(({ path }) => path === 'x')?.compatible;
  };
  expect(fits({ type: 'long' }, { type: 'integer' })).toBe(true);
  expect(fits({ type: 'text' }, { type: 'identifier' })).toBe(true);
  expect(fits({ type: 'integer' }, { type: 'long' })).toBe(false);
  expect(fits({ type: 'keyword' }, { type: 'text' })).toBe(false);
  expect(fits({ type: 'date' }, { type: 'date', format: 'unix' })).toBe(false);
  expect(fits({ type: 'date', format: 'unix' }, { type: 'date' })).toBe(false);
  expect(fits({ type: 'map', values: 'text' }, { type: 'json' })).toBe(false);
});
