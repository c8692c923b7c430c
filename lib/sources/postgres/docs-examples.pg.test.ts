import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { PACKAGE_ROOT } from '@/lib/local/package-root';
import { loadSampleShop } from '@/lib/local/sample/sample-shop';
import { FIELD_TYPES, fieldKindsSchema } from '@/lib/model/definition/field';
import { LIMITS } from '@/lib/model/definition/limits';
import { indexSchema, pipelineFileSchema, pipelineSchema, type IndexEntry } from '@/lib/model/definition/pipeline';
import { variantsOf } from '@/lib/model/definition/variants';
import { engineOf } from '@/lib/model/engines/engine-of';
import { parsePipelineFile } from '@/lib/model/file/parse';
import { useDatabase } from './testing/use-database';

const db = useDatabase();

const read = (page: string) => readFileSync(join(PACKAGE_ROOT, page), 'utf8');
const markdownIn = (folder: string) =>
  readdirSync(join(PACKAGE_ROOT, folder)).flatMap((name) => (name.endsWith('.md') ? [join(folder, name)] : []));
const REFERENCE = read('docs/fields.md');

/** Puts a part of a pipeline file into a whole one. YAML for another program gives nothing. */
function fileAround(part: object): object | undefined {
  const has = ({ shape }: { shape: object }, keys = Object.keys(part)) => keys.some((key) => key in shape);
  const entry = { table: 'products', fields: [{ name: 'id', type: 'long' }] };
  const pipeline = { name: 'example', source: 'shop', destinations: [], indexes: [entry] };
  if (Array.isArray(part)) {
    return fileAround(part.some((item) => 'kind' in item || 'type' in item) ? { fields: part } : { indexes: part });
  }
  if (has(pipelineFileSchema)) return { version: 1, pipeline, ...part };
  if (has(pipelineSchema.omit({ name: true }))) return fileAround({ pipeline: { ...pipeline, ...part } });
  return has(indexSchema) ? fileAround({ indexes: [{ ...entry, ...part }] }) : undefined;
}

function examplesOf(page: string) {
  const text = read(page);
  return [...text.matchAll(/^```yaml\n(.*?)^```(?:\n\n```json\n(.*?)^```)?/gms)].flatMap(
    ({ 1: yaml, 2: shown, index }) => {
      const file = fileAround(parse(yaml!));
      const place = `${page}:${text.slice(0, index).split('\n').length}`;
      return file ? [{ place, shown, ...parsePipelineFile(JSON.stringify(file)) }] : [];
    },
  );
}

test.each([...markdownIn(''), ...markdownIn('docs')].flatMap(examplesOf))(
  'the example at $place is valid',
  ({ problems }) => {
    expect(problems).toEqual([]);
  },
);

describe('the field reference', () => {
  beforeAll(() => loadSampleShop(db.database.url));

  test.each(examplesOf('docs/fields.md'))(
    'has an example at $place that loads the sample shop',
    async ({ value, shown }) => {
      const entry = variantsOf(value!.pipeline.indexes[0]!)[0]!;
      expect(await db.check(entry)).toEqual([]);
      const documents = await db.documents(entry);
      expect(new Set(documents.map((document) => typeof document))).toEqual(new Set(['object']));
      if (shown) expect(documents[0]).toEqual(JSON.parse(shown));
    },
  );

  test('names every key and kind', () => {
    const keys = [indexSchema, ...fieldKindsSchema.options].flatMap(({ shape }) => Object.keys(shape));
    const kinds = fieldKindsSchema.options.slice(1).map(({ shape }) => (shape.kind as { value: string }).value);
    expect([...keys, ...kinds].filter((word) => !REFERENCE.includes(`\`${word}\``))).toEqual([]);
  });

  test('states the limits', () => {
    const stated = [...REFERENCE.split('## Limits')[1]!.matchAll(/\| ([\d,]+) \|$/gm)].map(([, most]) => most);
    const { fields, depth, relations, rowValues, hops, filterDepth, listValues, nameLength, sqlLength } = LIMITS;
    const ofJoins = [hops, LIMITS.treeDepth, LIMITS.pathSteps];
    const limits = [fields, depth, relations, rowValues, ...ofJoins, filterDepth, listValues, nameLength, sqlLength];
    const ofFiles = [LIMITS.keysAndValues, LIMITS.fileTokens];
    expect(stated).toEqual([...ofFiles, ...limits].map((most) => most.toLocaleString('en')));
  });

  test.each(FIELD_TYPES)('gives what each engine makes of %s', async (type) => {
    const values = {
      uuid: '0'.repeat(32),
      date: '2024-01-01',
      timestamp: '2024-01-01',
      json: {},
      map: {},
      vector: [1],
    };
    const value = values[type as keyof typeof values] ?? 1;
    const entry: IndexEntry = {
      table: 'tags',
      fields: [{ name: 'v', kind: 'constant', value, type, values: 'keyword', dimensions: 1 }],
    };
    const plan = (engine: 'opensearch' | 'meilisearch' | 'typesense') =>
      engineOf(engine).plan({ name: 'tags', destination: { connection: engine }, entries: [entry] });
    const [{ v: sent }] = await db.documents(entry, plan('meilisearch').encodings[0]);
    const { mappings } = plan('opensearch').mapping as { mappings: { properties: { v: { type: string } } } };
    const { fields } = plan('typesense').mapping as { fields: { name: string; type: string }[] };

    const row = REFERENCE.split('## Types')[1]!
      .split('\n')
      .find((line) => line.startsWith(`| \`${type}\` |`))!;
    expect(
      row
        .replaceAll('`', '')
        .split(/ ?\| ?/)
        .slice(4, 7),
    ).toEqual([
      mappings.properties.v.type,
      Array.isArray(sent) ? 'array' : typeof sent,
      fields.find(({ name }) => name === 'v')?.type ?? 'stored',
    ]);
  });
});
