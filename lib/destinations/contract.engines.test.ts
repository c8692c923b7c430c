import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import { engineOf } from '@/lib/model/engines/engine-of';
import { CONTRACT_ENGINES } from './testing/engines';
import { dropReply } from './testing/faults';
import { NEVER, remove, useWriters } from './testing/writer-fixture';

const PLACE: Field = { name: 'place', kind: 'geo', lat: 'lat', lon: 'lon', filterable: true };

describe.each(CONTRACT_ENGINES)('%s', (type) => {
  const { servers, index } = useWriters(type);

  test('an index is absent until it is created, can be created twice, and is gone once dropped', async () => {
    const { writer, name, plan } = index();
    expect(await writer.inspect(name)).toBeUndefined();
    await writer.create(plan, 'token');
    await writer.create(plan, 'token');
    const existing = await writer.inspect(name);
    expect(existing?.documents).toBe(0);
    expect(engineOf(type).diff(plan.mapping, existing!.mapping)).toEqual([]);
    await writer.drop(name);
    await writer.drop(name);
    expect(await servers.engine.indexes(name)).toEqual([]);
  });

  test('a write replaces the whole document, and the last operation on an id wins', async () => {
    const fields: Field[] = [
      { name: 'title', type: 'text' },
      { name: 'note', type: 'text' },
    ];
    const { create, upsert, send, writer, target, titles } = index({ fields });
    await create([upsert(1, { title: 'old', note: 'gone' }), upsert(2), upsert(3)]);
    const sent = await send([
      ...[upsert(1, { title: 'first' }), upsert(1, { title: 'second' })],
      ...[remove(2), upsert(2, { title: 'back' })],
      ...[upsert(3), remove(3)],
      remove('never_there'),
    ]);
    expect(sent).toMatchObject({ rejected: [], uncertain: false });
    const [found, ...others] = await writer.get(target, ['1', '3']);
    expect(others).toEqual([]);
    expect(JSON.parse(found!.body)).not.toHaveProperty('note');
    expect(await writer.refresh(target, NEVER)).toBe(2);
    expect(await titles()).toEqual(['back', 'second']);
  });

  test('awkward ids are written, read and deleted without touching their neighbours', async () => {
    const neighbours = ['a', 'ab', 'A', 'b'];
    const everywhere = [
      'search',
      'export',
      'import',
      'delete-batch',
      'fetch',
      '-1',
      '007',
      'k--WyIqIl0',
      'x'.repeat(511),
    ];
    const free = [
      '*',
      'a`b',
      ' a ',
      'a\\',
      'a/b c',
      'a,b',
      'a+b',
      'a%b',
      'a?b#c',
      'a"b',
      '..',
      'é中😀',
      'a&&b',
      '[a]',
      'a\nb',
    ];
    const awkward = type === 'meilisearch' ? everywhere : [...everywhere, ...free];
    const { create, upsert, send, writer, target, ids } = index();
    await create([...neighbours, ...awkward].map((id) => upsert(id)));
    expect((await writer.get(target, awkward)).map(({ id }) => id).sort()).toEqual(awkward.toSorted());
    await send(awkward.map(remove));
    expect(await ids()).toEqual(neighbours.toSorted());
  });

  test('a bad document is rejected with its key and the reason, and the others are written', async () => {
    const { create, upsert, send, ids } = index({ fields: [PLACE] });
    await create();
    const at = (lat: unknown) =>
      ({
        opensearch: { place: { lat, lon: 2 } },
        elasticsearch: { place: { lat, lon: 2 } },
        meilisearch: { _geo: { lat, lng: 2 } },
        typesense: { place: [lat, 2] },
      })[type];
    const { rejected } = await send(range(6).map((id) => upsert(id, at(id === 4 ? 'north' : 1))));
    expect(rejected).toMatchObject([{ key: '["4"]', id: '4', document: expect.stringContaining('north') }]);
    expect(rejected[0]?.reason).toMatch(/place|latitude/);
    expect(rejected[0]?.field).toBe(type === 'meilisearch' ? undefined : 'place');
    expect(await ids()).toEqual(['0', '1', '2', '3', '5']);
  });

  test('a delete that finds no document is counted apart', async () => {
    const { create, upsert, writer, target } = index();
    await create([upsert(1), upsert(2)]);
    const operations = [remove(1), remove(7), upsert(3), remove(8)];
    expect(await writer.write(target, operations, NEVER)).toEqual({ rejected: [], retry: [], absent: 2 });
    expect(await writer.write(target, [remove(2)], NEVER)).toEqual({ rejected: [], retry: [] });
  });

  test('a write to a deleted index is an error, and does not bring it back', async () => {
    const { create, upsert, send, name, writer, target, scan } = index();
    await create([upsert(1)]);
    await servers.engine.dropAll(name);
    const calls = [
      () => send([upsert(2)]),
      () => send([remove(1)]),
      () => writer.get(target, ['1']),
      () => writer.refresh(target, NEVER),
      scan,
    ];
    for (const call of calls) await expect(call()).rejects.toMatchObject({ code: 'index_missing' });
    expect(await servers.engine.indexes(name)).toEqual([]);
  });

  test('clearing empties the index and keeps its mapping', async () => {
    const { create, upsert, writer, name } = index({ fields: [{ name: 'title', type: 'text', facet: true }] });
    await create([upsert(1), upsert(2)]);
    const before = await writer.inspect(name);
    await writer.clear(name);
    expect(before?.documents).toBe(2);
    expect(await writer.inspect(name)).toEqual({ ...before, documents: 0 });
  });

  test('an existing index gains new fields, and an incompatible change is named', async () => {
    const { create, upsert, send, writer, name, planWith } = index();
    await create([upsert(1)]);
    const existing = (await writer.inspect(name))!;
    const wider = planWith({
      fields: [
        { name: 'title', type: 'text' },
        { name: 'stock', type: 'integer', required: true },
      ],
    });
    await writer.extend(wider, existing);
    await writer.extend(wider, existing);
    expect((await send([upsert(2, { title: 'new', stock: 3 })])).rejected).toEqual([]);
    expect(
      engineOf(type)
        .diff(wider.mapping, (await writer.inspect(name))!.mapping)
        .filter(({ change }) => change === 'added'),
    ).toEqual([]);

    const other = planWith({ key: ['title'], fields: [{ name: 'title', type: 'long' }] });
    await expect(writer.extend(other, existing)).rejects.toMatchObject({
      code: 'incompatible_mapping',
      message: expect.stringContaining('title'),
    });
  });

  test('a swap shows the new documents at once, and happens once however often it is asked for, in both directions', async () => {
    const { stage, swap, send, upsert, writer, plan, name, titles, scan } = index();
    const first = await stage([upsert(1, { title: 'old' })]);
    expect(await writer.inspect(name)).toBeUndefined();
    await swap(first);
    const second = await stage([upsert(2, { title: 'new' })]);
    expect(await titles()).toEqual(['old']);
    const forward = await writer.planSwap(name, second.name);
    await writer.activate(forward);
    await writer.activate(forward);
    expect(await titles()).toEqual(['new']);

    const previous = { plan, name: forward.outgoing!, staging: true };
    await send([upsert(3, { title: 'kept fresh' })], previous);
    await writer.refresh(previous, NEVER);
    expect([await titles(), (await scan(previous)).length]).toEqual([['new'], 2]);
    const back = await writer.planSwap(name, previous.name);
    await writer.activate(back);
    await writer.activate(back);
    await writer.discard(name, back.outgoing!);
    expect(await titles()).toEqual(['kept fresh', 'old']);
    expect(await servers.engine.indexes(name)).toHaveLength(1);
  });

  test('a swap whose reply is lost leaves the new index live, and the old one can be dropped', async () => {
    const { create, stage, upsert, writer, name, titles } = index();
    await create([upsert(1, { title: 'old' })]);
    const swap = await writer.planSwap(name, (await stage([upsert(2, { title: 'new' })])).name);
    servers.proxy.inject(new RegExp(`^POST /(_aliases|swap-indexes)|^PUT /aliases/${name}$`), dropReply, 1);
    await expect(writer.activate(swap)).rejects.toMatchObject({ code: 'engine_unreachable' });
    await writer.activate(swap);
    await writer.discard(name, swap.outgoing!);
    expect(await titles()).toEqual(['new']);
    expect(await servers.engine.indexes(name)).toHaveLength(1);
  });

  test('leftovers are dropped, but not the live index nor those to keep; a lost staging index is not swapped in', async () => {
    const { create, stage, swap, upsert, send, writer, name, titles } = index();
    await create([upsert(1, { title: 'live' })]);
    const [left, kept] = [await stage([]), await stage([])];
    const planned = await writer.planSwap(name, left.name);
    await writer.dropLeftovers(name, [kept.name]);
    expect(await servers.engine.indexes(name)).toHaveLength(2);
    await expect(send([upsert(2)], left)).rejects.toMatchObject({ code: 'index_missing' });
    await expect(swap(left)).rejects.toMatchObject({ code: 'index_missing' });
    await expect(writer.activate(planned)).rejects.toMatchObject({ code: 'index_missing' });
    expect(await servers.engine.indexes(kept.name)).toEqual([kept.name]);
    expect(await titles()).toEqual(['live']);
  });

  test('a scan gives every document once, in pages', async () => {
    const { create, upsert, writer, target } = index();
    await create(range(1500).map((id) => upsert(id, { title: 't' })));
    const pages = [];
    for await (const page of writer.scan(target, NEVER)) pages.push(page);
    expect(pages.length).toBeGreaterThan(1);
    expect(
      pages
        .flat()
        .map(({ id }) => Number(id))
        .sort((a, b) => a - b),
    ).toEqual(range(1500));
  });

  test('a document read back normalizes to what was sent, and to nothing else', async () => {
    const { create, upsert, scan, writer, target } = index({ fields: [{ name: 'data', type: 'json' }] });
    const numbers = [
      ...[
        '9007199254740993',
        '-9223372036854775808',
        '1.50',
        '1e2',
        '-0.0',
        '0.1',
        '1e-7',
        '1e300',
        '100000000000000000000',
      ],
      ...['12345678901234567890.123', '3.3333333333333333', '0.30000000000000004', '123456789012345678901234567890'],
      ...range(1, 400).map(
        (seed) =>
          `${String(7n ** BigInt(seed + 30)).slice(0, 1 + (seed % 9))}.${String(3n ** BigInt(seed + 60)).slice(0, 1 + (seed % 23))}`,
      ),
    ];
    const sent = upsert(
      1,
      `{"data":{"z":"é\\n\\u2028😀","__proto__":{"b":1,"a":[]},"numbers":[${numbers.join(',')}]}}`,
    );
    await create([sent]);
    const { normalize } = engineOf(type);
    const text = Buffer.from(sent.body!).toString();
    for (const { body } of [...(await scan()), ...(await writer.get(target, ['1']))]) {
      expect(normalize(body).split(',')).toEqual(normalize(text).split(','));
      expect(normalize(body)).not.toBe(normalize(text.replace('9007199254740993', '9007199254740992')));
      expect(normalize(body)).not.toBe(normalize(text.replace('1.50', '1.5000001')));
    }
  });
});
