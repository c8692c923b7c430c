import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Pipeline } from '../definition/pipeline';
import type { Json } from '../definition/primitives';
import { parsePipeline, requirePipelineFile } from './parse';
import { printPipeline, printPipelineFile } from './print';
import { SAMPLE_FILE } from './testing/sample-file';

function withConstant(name: string, value: Json): Pipeline {
  const indexes = [{ table: name, fields: [{ name, kind: 'constant' as const, value }] }];
  return { name: 'shelf', source: 'library', destinations: [], indexes };
}

test('prints one line for what fits on one, whatever order the keys came in', () => {
  const { version, connections, pipeline } = requirePipelineFile(SAMPLE_FILE).value;
  const { indexes, ...rest } = pipeline;
  expect(printPipelineFile({ pipeline: { indexes, ...rest }, connections, version })).toBe(SAMPLE_FILE);
});

test('a long field, and text of several lines, get lines of their own', () => {
  expect(printPipeline(withConstant('note', 'first\nsecond'))).toContain(
    'value: |-\n          first\n          second\n',
  );
  expect(printPipeline(withConstant('note', 'x'.repeat(100)))).toContain('- name: note\n        kind: constant\n');
});

test('whatever is printed reads back the same', () => {
  const awkward = fc.constantFrom(
    '<<',
    'null',
    'true',
    '007',
    '9007199254740993',
    '~',
    ' a ',
    'a: b',
    '#',
    '*a',
    '- a',
  );
  const text = fc.oneof(
    awkward,
    fc.string(),
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\r', '\t') }),
  );
  const key = text.filter((key) => key !== '__proto__');
  const { value } = fc.letrec<{ value: Json }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, fc.boolean(), fc.constant(null), fc.maxSafeInteger(), fc.constantFrom(0.1, 1e-7, 1.5e300)),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
    ),
  }));
  const name = text.filter((name) => name !== '' && !name.includes('\0'));
  fc.assert(
    fc.property(name, value, (name, value) => {
      const pipeline = withConstant(name, value);
      expect(parsePipeline(printPipeline(pipeline)).value).toEqual(pipeline);
    }),
    { seed: 8, numRuns: 400 },
  );
});
