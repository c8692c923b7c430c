import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/model/definition/limits';
import { convert } from '../testing/convert';
import { fixture } from '../testing/fixtures';
import { convertFlusso } from './convert-flusso';

const toml = fixture('flusso/flusso.toml');
const books = fixture('flusso/schemas/books.schema.yml');
const withToml = (text: string) => convert(convertFlusso, { ...toml, text }, books);

test("the deployment's settings are carried over, whatever its line ends", () => {
  const { connections, pipeline, notes } = withToml(`\uFEFF${toml.text.replaceAll('\n', '\r\n')}`);
  expect(notes.join()).not.toContain('Guessed');
  expect(connections).toEqual({
    flusso_source: { type: 'postgres', url: { env: 'LIBRARY_URL' } },
    primary: { type: 'opensearch', url: { env: 'SEARCH_URL' } },
  });
  expect(pipeline).toMatchObject({
    onError: 'skip',
    destinations: [{ connection: 'primary', requestTimeoutMs: 20_000, replicas: 0 }],
    indexes: [{ name: 'books', index: 'dev_books', table: 'books', key: ['id'] }],
  });
});

test('literal secrets become references, and are listed without their values', () => {
  const { connections, text } = withToml(
    toml.text
      .replace('{ env = "LIBRARY_URL" }', '{ database = "library", password = "first-secret" }')
      .replace('timeout_secs', 'password = "second-secret"\ntimeout_secs'),
  );
  expect(connections?.flusso_source).toMatchObject({
    host: '127.0.0.1',
    user: 'postgres',
    password: { env: 'INDEXLOOM_CONN_FLUSSO_SOURCE_PASSWORD' },
  });
  expect(text).toContain('Set INDEXLOOM_CONN_PRIMARY_PASSWORD to it.');
  expect(text).not.toContain('-secret');
});

test('one schema file is an index named after it, and its unknown parts are listed', () => {
  const text =
    'version: 1\ntable: items\nschema: shop\ndoc_id: sku\nfields:\n  - script: score\n  - { keyword: Sku, boost: 2 }\n  - { count: lines, table: lines, foreign_key: item_id }\n';
  const { pipeline, notes } = convert(convertFlusso, { name: 'config/stock.schema.yml', text });
  expect(pipeline.indexes).toMatchObject([
    {
      name: 'stock',
      schema: 'shop',
      fields: [
        { name: 'Sku', column: 'sku' },
        { schema: 'shop', match: { id: 'item_id' } },
      ],
    },
  ]);
  expect(notes.join('\n')).toMatch(
    /"doc_id"[^]*keys script[^]*\(stock.Sku\): "boost"[^]*Guessed \(stock.lines\): The key of items/,
  );
});

test('a missing schema file, and broken TOML, are named', () => {
  expect(() => convert(convertFlusso, toml)).toThrow('schemas/books.schema.yml, which is not among the files');
  expect(() => withToml('\npassword = "first-secret')).toThrow(/^flusso\/flusso.toml:2: (?!.*secret)/s);
});

test('a configuration that is too deep, or that names too much, is refused', () => {
  expect(() => withToml(`${'a.'.repeat(50_000)}a = 1`)).toThrow(/nested/);
  const naming = (times: number) => '[[index]]\nname = "books"\nschema = "books.schema.yml"\n'.repeat(times);
  expect(() => withToml(naming(LIMITS.indexes + 1))).toThrow(`${LIMITS.indexes} indexes at most`);
  const large = { ...books, text: books.text.padEnd(LIMITS.fileBytes / 2) };
  expect(() => convert(convertFlusso, { ...toml, text: naming(3) }, large)).toThrow('come to more than 2 MB');
});

test("subfields follow the field's own keys and the sink's", () => {
  const text = `version: 1
table: items
fields:
  - { text: body, subfields: false }
  - { keyword: sku, options: { fields: { raw: { type: keyword } } } }
  - { text: title, options: { normalizer: flusso_enumsort__state } }
  - { custom: address, opensearch: ip }`;
  const withSink = (line: string) => {
    const config = { ...toml, text: toml.text.replace('timeout_secs', `${line}\ntimeout_secs`) };
    const { pipeline, notes } = convert(convertFlusso, config, { ...books, text });
    const { fields, options } = pipeline.indexes[0]!;
    return {
      fields: fields!.map((field) => field.options?.opensearch),
      settings: options?.opensearch?.settings,
      notes,
    };
  };
  const own = { fields: { raw: { type: 'keyword' } } };
  const icu = withSink('text_analysis = "icu"');
  expect(icu.fields).toEqual([
    { analyzer: 'flusso_text' },
    own,
    {
      analyzer: 'flusso_text',
      fields: { keyword_lowercase: expect.objectContaining({ normalizer: 'flusso_lowercase' }) },
    },
    { type: 'ip' },
  ]);
  expect(icu.settings).toMatchObject({ analysis: { analyzer: { flusso_text: { tokenizer: 'icu_tokenizer' } } } });
  expect(icu.notes.join()).toContain('(books.title): The option "normalizer"');
  expect(withSink('auto_subfields = false')).toMatchObject({
    fields: [undefined, own, undefined, { type: 'ip' }],
    settings: undefined,
  });
});
