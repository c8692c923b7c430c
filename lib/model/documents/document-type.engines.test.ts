import ts from 'typescript';
import { expect, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { useRig } from '@/lib/sync/testing/rig';
import { documentTypes } from './document-type';

const rig = useRig();

const SQL = `create table shop_items (id int primary key, title text, price numeric, sold boolean, made date, tags text[], specs jsonb, lat float8, lon float8);
  create table parts (id int primary key, item_id int, label text);
  insert into shop_items values (1, 'Tent', 9.5, true, '2024-01-02', '{a,null}', '{"size": 2, "none": null}', 60, 5);
  insert into shop_items (id) values (2);
  insert into parts values (1, 1, 'Pole'), (2, 1, null)`;
const parts = { table: 'parts', match: { id: 'item_id' } };
const label = [{ name: 'label', type: 'keyword' }];
const fields = [
  ...Object.entries({ id: 'integer', title: 'text', price: 'decimal', sold: 'boolean', made: 'date' }).map(
    ([name, type]) => ({ name, type }),
  ),
  { name: 'tags', type: 'keyword', array: true },
  { name: 'specs', type: 'map', values: 'long' },
  { name: 'raw', column: 'specs', type: 'json' },
  { name: 'place', kind: 'geo', lat: 'lat', lon: 'lon' },
  { name: 'parts', kind: 'has_many', ...parts, fields: label },
  { name: 'first', kind: 'has_one', ...parts, orderBy: [{ column: 'id' }], fields: label },
  { name: 'labels', kind: 'values', ...parts, column: 'label', type: 'keyword' },
  { name: 'count', kind: 'count', ...parts },
];

/** The lines on which the compiler finds an error. */
function faultyLines(source: string): number[] {
  const options = { strict: true, noEmit: true, lib: ['lib.es5.d.ts'], types: [], skipLibCheck: true };
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (name, ...rest) =>
    name === 'check.ts' ? ts.createSourceFile(name, source, 99) : getSourceFile(name, ...rest);
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram(['check.ts'], options, host));
  return diagnostics.map(({ file, start }) => file.getLineAndCharacterOfPosition(start).line);
}

test.concurrent.each(STORING_ENGINES)(
  'the documents of %s have the printed type, and wrong ones do not',
  async (engine) => {
    const scene = await rig.scene({ sql: SQL, engine, indexes: [{ name: 'shop_items', table: 'shop_items', fields }] });
    await scene.run();
    const [[{ plan }], [full, empty]] = [await scene.generations(), await scene.documents()];
    const wrong = [
      { ...full, price: '9.5' },
      { ...full, count: undefined },
      { ...full, parts: [{ label: 1 }] },
      { ...full, more: 1 },
    ];
    const lines = [full, empty, ...wrong].map(
      (document, at) => `const document${at}: ShopItems = ${JSON.stringify(document)};`,
    );
    expect(faultyLines([...lines, documentTypes(plan)].join('\n'))).toEqual([2, 3, 4, 5]);
  },
);
