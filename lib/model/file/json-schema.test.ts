import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { fileJsonSchema } from './json-schema';
import { SAMPLE_FILE } from './testing/sample-file';

const published = z.fromJSONSchema(JSON.parse(JSON.stringify(fileJsonSchema())));

test.each([
  ['a sound file', SAMPLE_FILE, true],
  ['a file that names its schema', `$schema: pipeline.schema.json\n${SAMPLE_FILE}`, true],
  ['a misspelt key in a nested field', SAMPLE_FILE.replace('name: label', 'name: label, facets: true'), false],
  ['an entry with no root', SAMPLE_FILE.replace(/table: books\b/, 'schema: books'), false],
  ['an unknown operator', SAMPLE_FILE.replace('op: gt', 'op: above'), false],
])('the published schema judges %s as the parser does', (_, text, isValid) => {
  expect(published.safeParse(parse(text)).success).toBe(isValid);
});
