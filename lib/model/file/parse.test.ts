import { describe, expect, test } from 'vitest';
import { LIMITS } from '../definition/limits';
import { pipelineSchema } from '../definition/pipeline';
import { errorAt, formatPath } from '../problem';
import { checkShape, MAX_PROBLEMS } from './check-shape';
import { parsePipeline, parsePipelineFile, requirePipelineFile } from './parse';
import { SAMPLE_FILE } from './testing/sample-file';

const clean = requirePipelineFile(SAMPLE_FILE).value;

function edited(...edits: [string, string][]) {
  return parsePipelineFile(edits.reduce((text, [from, to]) => text.replace(from, to), SAMPLE_FILE));
}

function errors({ problems }: ReturnType<typeof parsePipelineFile>) {
  return problems
    .filter(({ severity }) => severity === 'error')
    .map(({ line, path, message, remedy }) => [line, formatPath(path), message, remedy].filter(Boolean).join(' | '));
}

describe('a file as people save it reads like the clean one', () => {
  test.each([
    ['a byte-order mark', `\uFEFF${SAMPLE_FILE}`],
    ['CRLF', SAMPLE_FILE.replaceAll('\n', '\r\n')],
    ['CR', SAMPLE_FILE.replaceAll('\n', '\r')],
    ['document markers', `---\n${SAMPLE_FILE}---\n`],
    ['spaces around a chosen name', SAMPLE_FILE.replace('name: shelf', 'name: " shelf "')],
    ['JSON', JSON.stringify(clean)],
    ['JSON with tabs, CRLF and a mark', `\uFEFF${JSON.stringify(clean, null, '\t').replaceAll('\n', '\r\n')}`],
    ['JSON that names its schema', JSON.stringify({ $schema: './pipeline.schema.json', ...clean })],
    [
      'anchors and a merge key',
      SAMPLE_FILE.replace('through: {', 'through: &link {').replace(
        'table: chapters, match: { id: book_id }',
        'table: chapters, <<: *link',
      ),
    ],
  ])('%s', (_, text) => {
    expect(requirePipelineFile(text).value).toEqual(clean);
  });

  test('lines are the same under CRLF', () => {
    const text = SAMPLE_FILE.replace('transforms', 'transform');
    expect(errors(parsePipelineFile(`\uFEFF${text.replaceAll('\n', '\r\n')}`))).toEqual(
      errors(parsePipelineFile(text)),
    );
  });
});

describe('a mistake is named with its line', () => {
  test.each([
    [['  name: shelf', '\tname: shelf'], '6 | A tab is used to indent this line | YAML is indented with spaces only.'],
    [
      ['version', '```yaml\nversion'],
      '1 | This line is a Markdown code fence | Remove it, and the one that closes it.',
    ],
    [['version', '// books\nversion'], '1 | A comment cannot start with "//" | Start it with "#".'],
    [
      ['source: ', 'source:\u00a0'],
      '7 | This line has a no-break space, which YAML reads as a letter | Type a plain space there.',
    ],
    [['version: 1', 'version: "1"'], '1 | version | "version" cannot be "1": it must be 1 | Write it without quotes.'],
    [
      ['  source: library', '  source: library\n  name: other'],
      '8 | pipeline.name | Duplicate key "name" | It is first given on line 6. Keep one of them.',
    ],
    [
      ['dataMode', 'data_mode'],
      '9 | pipeline.destinations[0].data_mode | Unknown key "data_mode" | Did you mean "dataMode"?',
    ],
    [['env: LIBRARY', 'evn: LIBRARY'], '3 | connections.library.url.evn | Unknown key "evn" | Did you mean "env"?'],
    [
      ['column: price', 'colunm: price'],
      '13 | pipeline.indexes[0].filters[0].colunm | Unknown key "colunm" | Did you mean "column"?',
    ],
    [
      ['{ column: price, op: gt, value: 0 }', '{ any: [{ not: { rwa: x } }] }'],
      '13 | pipeline.indexes[0].filters[0].any[0].not.rwa | Unknown key "rwa" | Did you mean "raw"?',
    ],
    [['op: gt', 'op: in'], '13 | pipeline.indexes[0].filters[0].value | "value" must be a list, not a number'],
    [
      ['{ table: book_tags', '{ tabel: book_tags'],
      '21 | pipeline.indexes[0].fields[3].through.tabel | Unknown key "tabel" | Did you mean "table"?',
    ],
    [
      ['kind: many', 'knid: many'],
      '20 | pipeline.indexes[0].fields[3].knid | Unknown key "knid" | Did you mean "kind"?',
    ],
    [
      ['kind: sum, ', ''],
      '26 | pipeline.indexes[0].fields[4].kind | "kind" is missing | Give one of sum, min, max, avg, values, value.',
    ],
    [['version: 1\n', ''], '1 | version | "version" is missing | Add "version: 1".'],
    [['name: shelf', 'name: 2024'], '6 | pipeline.name | "name" must be text, not a number | Put it in quotes.'],
    [
      ['LIBRARY_URL', 'INDEXLOOM_SECRET'],
      "3 | connections.library.url.env | A reference cannot name one of Indexloom's own variables",
    ],
    [
      ['{ tag_id: id }', '{ tag_id: id, __proto__: kind }'],
      '23 | pipeline.indexes[0].fields[3].match.__proto__ | "__proto__" cannot be used as a key | If a column has that name, join through a view that renames it.',
    ],
  ] as [[string, string], string][])('%j', (edit, expected) => {
    expect(errors(edited(edit))).toEqual([expected]);
  });

  test('all errors come together, of form and of rule', () => {
    const parsed = edited(
      ['type: long', 'type: lnog'],
      ['name: title', 'name: id'],
      [', lon: lon', ''],
      ['label,', 'label, x: 1,'],
    );
    expect(parsed.value).toBeUndefined();
    expect(parsed.problems.map(({ line, code }) => [line, code])).toEqual([
      [16, 'invalid_choice'],
      [17, 'duplicate_field'],
      [18, 'invalid_geo'],
      [25, 'unknown_key'],
    ]);
    expect(parsed.problems[0]?.remedy).toBe('Did you mean "long"?');
    expect(parsed.problems[3]?.remedy).toContain('The nearest valid key is');
  });

  test.each(['12345678', '*hunter2', '!hunter2', '"hunter2" hunter2', '@hunter2', '[hunter2]'])(
    'the secret %s is not repeated',
    (secret) => {
      const { problems } = edited(['{ env: SEARCH_KEY }', secret]);
      expect(problems[0]?.line).toBe(4);
      expect(JSON.stringify(problems)).not.toMatch(/hunter2|12345678/);
    },
  );

  test('a problem found later gets the line of as much of its path as is written', () => {
    const [problem] = edited().locate([errorAt(['indexes', 0, 'fields', 3, 'fields', 0, 'column'], 'x', 'x')]);
    expect(problem).toMatchObject({ line: 25, path: ['pipeline', 'indexes', 0, 'fields', 3, 'fields', 0, 'column'] });
  });
});

test.each([
  ['9007199254740993', '9007199254740993'],
  ['-0.12345678901234567890123', '-0.12345678901234567890123'],
  ['01234', '01234'],
  ['9007199254740991', 9007199254740991],
  ['19.90', 19.9],
  ['1e3', 1000],
  ['2024-01-02', '2024-01-02'],
  ['no', 'no'],
])('the value %s loses nothing', (written, value) => {
  expect(edited(['value: 0', `value: ${written}`]).value?.pipeline.indexes[0]?.filters).toMatchObject([{ value }]);
});

test('any word may be a column in a match, or the name of a field', () => {
  const parsed = edited(['{ tag_id: id }', '{ constructor: a, 007: b, null: c }'], ['name: label', 'name: __proto__']);
  expect(parsed.value?.pipeline.indexes[0]?.fields?.[3]).toMatchObject({
    match: { constructor: 'a', '007': 'b', null: 'c' },
    fields: [{ name: '__proto__' }],
  });
});

const bomb = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);

test.each([
  ['an empty file', '# nothing\n', 'empty_file'],
  ['two documents', `${SAMPLE_FILE}---\n${SAMPLE_FILE}`, 'syntax'],
  ['a file over the size limit', `#${'é'.repeat(LIMITS.fileBytes / 2)}`, 'too_large'],
  ['aliases of aliases', ['a0: &a0 [x]', ...bomb].join('\n'), 'too_large'],
  ['an alias of itself', 'a: &a [*a]', 'syntax'],
  ['runaway brackets', '['.repeat(100_000), 'too_deep'],
  ['runaway dashes', '- '.repeat(100_000), 'too_deep'],
  [
    'nesting by aliases',
    ['a0: &a0 [x]', ...Array.from({ length: 200 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}]`)].join('\n'),
    'too_deep',
  ],
])('%s is refused', (_, text, code) => {
  expect(parsePipelineFile(text).problems).toMatchObject([{ code }]);
});

test.each([
  ['values', `[${'1,'.repeat(1_000_000)}1]`, '250,000 keys and values'],
  ['empty items', '-\n'.repeat(1_000_000), '250,000 keys and values'],
  ['aliases', `a: &a [${'1,'.repeat(999)}1]\nb: [${'*a,'.repeat(250)}]`, '250,000 keys and values'],
  ['comments', '#\n'.repeat(1_000_000), '1,000,000 words, marks and line ends'],
])('a file of too many %s is refused by a stated limit', (_, text, limit) => {
  expect(text.length).toBeLessThan(LIMITS.fileBytes);
  expect(parsePipelineFile(text).problems).toMatchObject([
    { code: 'too_large', message: expect.stringContaining(limit) },
  ]);
});

test("a request's body has the same limit, and 500 indexes of 50 fields are within it", () => {
  const fields = Array.from({ length: 50 }, (_, n) => ({ name: `column_${n}`, type: 'text', searchable: true }));
  const indexes = Array.from({ length: LIMITS.indexes }, (_, n) => ({ table: `table_${n}`, fields }));
  const pipeline = { name: 'large', source: 'db', destinations: [], indexes };
  expect(parsePipelineFile(JSON.stringify({ version: 1, pipeline })).problems).toEqual([]);
  const flood = { ...pipeline, indexes: Array(LIMITS.keysAndValues).fill(1) };
  expect(checkShape(pipelineSchema, flood).problems).toMatchObject([{ code: 'too_large' }]);
});

test('a small file that aliases thousands of broken fields gets only its first problems', () => {
  const entries = `[{ table: t, fields: &f [${'{ name: a },'.repeat(900)}] }, ${'{ table: t, fields: *f },'.repeat(80)}]`;
  const { problems } = parsePipeline(`{ name: a, source: db, destinations: [], indexes: ${entries} }`);
  expect(problems).toHaveLength(MAX_PROBLEMS);
});

test('a constant or a default of a text type keeps the digits that were written', () => {
  const fields = [
    '{ name: a, kind: constant, value: 1.10, type: keyword }',
    '{ name: b, type: text, array: true, default: [2.0, 0x1F, x] }',
    '{ name: c, type: double, default: 1.10 }',
  ];
  const { value } = parsePipeline(
    `{ name: a, source: db, destinations: [], indexes: [{ table: t, fields: [${fields}] }] }`,
  );
  expect(value?.indexes[0]?.fields).toMatchObject([
    { value: '1.10' },
    { default: ['2.0', '0x1F', 'x'] },
    { default: 1.1 },
  ]);
});

test('a fraction in quotes is told to lose them', () => {
  expect(errors(edited(['dataMode: swap', 'maxShrink: "0.25"']))).toEqual([
    '9 | pipeline.destinations[0].maxShrink | "maxShrink" must be a number, not text | Write it without quotes.',
  ]);
});

test('a pipeline alone has paths and lines of its own', () => {
  const text = 'name: shelf\nsource: search\ndestinations: []\nindexes:\n  - { table: books, allColumns: true }\n';
  expect(parsePipeline(text).problems).toEqual([]);
  expect(parsePipeline(text, new Map([['search', 'stdout']])).problems).toMatchObject([
    { code: 'wrong_connection_type', path: ['source'], line: 2 },
  ]);
});
