import { expect, test } from 'vitest';
import { validatePipeline } from '../validation/validate-pipeline';
import { entriesToRebuild } from './changes';
import { pipelineSchema } from './pipeline';
import { asWritten, entriesNamed, variantsOf, withTest } from './variants';

const LOCALE = { var: 'locale' };
const TEXTS = {
  name: 'texts',
  table: 'texts',
  forEach: { locale: ['en', 'de'] },
  filters: [{ any: [{ column: 'locale', op: 'in', value: [LOCALE, { env: 'FALLBACK' }] }] }],
  search: { language: LOCALE },
  tests: [{ query: 'zelt', minHits: 1, only: { locale: 'de' } }],
  fields: [
    { name: 'body', type: 'text' },
    { name: 'locale', kind: 'constant', value: LOCALE, type: 'keyword' },
    { name: 'data', kind: 'constant', value: { var: 'other' } },
  ],
};
const pipelineOf = (...indexes) =>
  pipelineSchema.parse({ name: 'p', source: 'db', destinations: [{ connection: 'os' }], indexes });
const faultsOf = (...indexes) =>
  validatePipeline(pipelineOf(...indexes), new Map([['os', 'opensearch']])).map(
    ({ code, path }) => `${code} ${path.join('.')}`,
  );

test('each value gives an entry, with its references read', () => {
  const [en, de] = variantsOf({ ...TEXTS, index: { env: 'NAME' } }, { FALLBACK: ' fr ', NAME: 'live' });
  expect(en).toMatchObject({ name: 'texts_en', index: 'live_en', tests: [] });
  expect(de).toMatchObject({
    filters: [{ any: [{ value: ['de', 'fr'] }] }],
    search: { language: 'de' },
    tests: [{ query: 'zelt' }],
    fields: [{}, { value: 'de' }, { value: { var: 'other' } }],
  });
  expect(['texts', 'texts_de', 'texts_fr'].map((name) => entriesNamed(pipelineOf(TEXTS), name).length)).toEqual([
    2, 1, 0,
  ]);
});

test('one more value builds one more index, and an edit rebuilds them all', () => {
  const after = (change) => entriesToRebuild(pipelineOf(TEXTS), pipelineOf({ ...TEXTS, ...change }));
  expect(after({ forEach: { locale: ['en', 'de', 'fr'] } })).toEqual(['texts_fr']);
  expect(after({ filters: [] })).toEqual(['texts_en', 'texts_de']);
});

test('problems point at what is written', () => {
  const pipeline = pipelineOf(
    { ...TEXTS, name: 'other' },
    { ...TEXTS, routing: 'tenant', split: { field: 'body', maxCharacters: 9 } },
  );
  const problems = [0, 1, 4].map((at) => ({ path: ['fields', at, 'type'] }));
  expect(
    asWritten(pipeline, entriesNamed(pipeline, 'texts_de')[0], problems).map(({ path }) => path.join('.')),
  ).toEqual(['indexes.1.routing', 'indexes.1.fields.0.type', 'indexes.1.split']);
});

test.each([
  [{}, []],
  [{ forEach: { locale: ['en', 'xx'] }, tests: [] }, [expect.stringContaining(' indexes.0.search.language')]],
  [{ forEach: { locale: ['de', 'de'] } }, expect.arrayContaining(['duplicate_index indexes.0.forEach.locale.1'])],
  [{ search: { language: { var: 'lang' } } }, ['unknown_variable indexes.0.search.language']],
  [{ forEach: { locale: ['en'] } }, ['unknown_variable indexes.0.tests.0.only.locale']],
  [{ forEach: { a: [...Array(30).keys()], b: [...Array(30).keys()] } }, ['too_many_variants indexes']],
  [
    { split: { field: 'data', maxCharacters: 10, overlap: 6 } },
    ['invalid_split indexes.0.split.overlap', 'invalid_split indexes.0.split.field'],
  ],
])('%j is judged', (change, faults) => expect(faultsOf({ ...TEXTS, ...change })).toEqual(faults));

test('a variant cannot take the name of another entry', () => {
  expect(faultsOf(TEXTS, { name: 'texts_de', table: 't', allColumns: true })).toEqual([
    'duplicate_index indexes.1.name',
  ]);
});

test('a test that is saved from the search of one index runs on that index alone', () => {
  const pipeline = {
    indexes: [
      { ...TEXTS, tests: [] },
      { name: 'tags', table: 'tags' },
    ],
  };
  const saved = withTest(withTest(pipeline, 'texts_de', { query: 'zelt' }), 'tags', { query: 'wool' });
  expect(saved.indexes.map(({ tests }) => tests)).toEqual([
    [{ query: 'zelt', only: { locale: 'de' } }],
    [{ query: 'wool' }],
  ]);
  expect(variantsOf(saved.indexes[0]).map(({ tests }) => tests)).toEqual([[], [{ query: 'zelt' }]]);
  expect(() => withTest(pipeline, 'gone', { query: '' })).toThrow('no index "gone"');
});
