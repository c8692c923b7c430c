import { afterAll, describe, expect, test } from 'vitest';
import { testServers } from '@/lib/local/testing';
import { fixturePath } from '@/lib/model/import/testing/fixtures';
import { createLibrary } from '../testing/library';

const library = await createLibrary();
afterAll(library.remove);

/** Imports a fixture with the source at hand, and runs the printed file into an index of this test's own. */
async function importAndLoad(tool: string, name: string) {
  const imported = await library.run(['import', tool, fixturePath(name), '--source', library.source.url]);
  expect(imported.status).toBe(0);
  expect(imported.stdout).not.toContain(new URL(library.source.url).password);
  const index = `${library.prefix}_${tool}`;
  const file = await library.write(imported.stdout.replace(/ index: \w+/, ` index: ${index}`));
  const env = {
    INDEXLOOM_CONN_PGSYNC_SOURCE_URL: library.source.url,
    INDEXLOOM_CONN_PGSYNC_SEARCH_URL: testServers().opensearch.url,
  };
  expect(await library.run(['run', file], { ...library.app, ...env })).toMatchObject({ status: 0 });
  const mappings = await (await fetch(`${testServers().opensearch.url}/${index}/_mapping`)).json();
  async function idsFor(query: object): Promise<string[]> {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ query }),
    };
    const { hits } = await (await fetch(`${testServers().opensearch.url}/${index}/_search`, request)).json();
    return hits.hits.map(({ _id }: { _id: string }) => _id);
  }
  return {
    idsFor,
    notes: imported.stderr,
    documents: await library.indexed(index),
    mapping: Object.values(mappings)[0],
  };
}

describe.concurrent('an imported configuration loads the documents that it describes', () => {
  test('PGSync', async () => {
    const { notes, documents, mapping, idsFor } = await importAndLoad('pgsync', 'pgsync.json');
    expect(Object.keys(documents).sort()).toEqual(['1', '2', '3', '4']);
    expect(documents[1]).toEqual({
      id: 1,
      isbn: '9781',
      heading: ' Tides ',
      details_size_height: 21,
      blurbs: { en: 'On the Sea' },
      reference: 'book/1/9781',
      publisher: { name: 'Fjord Press', country: 'Norway' },
      cover: { colour: 'blue' },
      chapters: [
        { title: 'Ebb', pages: 10, notes: [] },
        { title: 'Flood', pages: 30, notes: [{ id: 1, chapter_id: 2, body: 'Spring tides' }] },
        { title: 'Slack', pages: null, notes: [] },
      ],
      tags: [{ label: 'sea' }, { label: 'nature' }],
      labels: ['sea', 'nature'],
    });
    expect(documents[2]).toMatchObject({ publisher: null, cover: null, chapters: [], labels: ['nature'] });
    expect(mapping).toMatchObject({
      mappings: { properties: { heading: { analyzer: 'whole' }, chapters: { type: 'nested' } } },
    });
    expect(notes.match(/Not carried over.*/g)).toEqual([expect.stringContaining('(books): "plugins"')]);
    expect(notes).not.toContain('Guessed');
    expect(await idsFor({ match: { 'blurbs.en': 'sea' } })).toEqual(['1']);
  });

  test('flusso', async () => {
    const { notes, documents, mapping, idsFor } = await importAndLoad('flusso', 'flusso/flusso.toml');
    // The third book is withdrawn, and the fourth has a null state, which `neq` leaves out in SQL.
    expect(Object.keys(documents).sort()).toEqual(['1', '2']);
    expect(documents[1]).toEqual({
      id: 1,
      heading: 'tides',
      sale: { price: 12.5, state: 'sold' },
      place: { lat: 59.9, lon: 10.7 },
      origin: 'library',
      blurbs: { en: 'On the Sea' },
      publisher: { name: 'Fjord Press' },
      cover: { colour: 'blue' },
      chapters: [
        { title: 'Slack', notes: [] },
        { title: 'Flood', notes: [{ body: 'Spring tides' }] },
      ],
      tags: [{ label: 'sea' }, { label: 'nature' }],
      chapterCount: 3,
      pages: 40,
      tagIds: [1, 2],
    });
    expect(documents[2]).toMatchObject({ sale: { price: 0 }, place: null, publisher: null, pages: null, tagIds: [2] });
    expect(mapping).toMatchObject({
      mappings: { properties: { sale: { properties: { price: { type: 'scaled_float' } } }, tags: { type: 'nested' } } },
    });
    expect(notes).toContain('Not carried over (source): "slot"');
    for (const query of [
      { term: { 'heading.keyword_lowercase': 'TÍDES' } },
      { term: { 'publisher.name.keyword_lowercase': 'fjord press' } },
      { match: { 'publisher.name.text': 'fjord' } },
      { term: { 'blurbs.en.keyword_lowercase': 'on the sea' } },
      { nested: { path: 'chapters', query: { term: { 'chapters.title.keyword': 'Flood' } } } },
    ])
      expect(await idsFor(query), JSON.stringify(query)).toEqual(['1']);
  });
});

test('--engine chooses the type of the destination', async () => {
  const { status, stdout } = await library.run([
    'import',
    'pgsync',
    fixturePath('pgsync.json'),
    '--engine',
    'elasticsearch',
  ]);
  expect([status, stdout]).toEqual([0, expect.stringContaining('pgsync_search: { type: elasticsearch')]);
});
