import { PassThrough, Writable } from 'node:stream';
import { expect, test } from 'vitest';
import { stdout } from '@/lib/model/engines/stdout';
import { openWriter } from './open-writer';

const plan = stdout.plan({ name: 'things', destination: { connection: 'out' }, entries: [] });
const upsert = { key: '["1"]', id: '1', body: Buffer.from('{"n":9007199254740993,"tags":[]}') };

function write(output: Writable, pretty?: boolean) {
  const writer = openWriter({ name: 'out', type: 'stdout', pretty }, plan.destination, { output });
  return writer.write(
    { plan, name: 'things', staging: false },
    [upsert, { key: '["2"]', id: '2' }],
    new AbortController().signal,
  );
}

const withoutTimes = (text: unknown) => String(text).replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'T');

test('each operation is a line, numbered across writers, with every digit', async () => {
  const output = new PassThrough();
  await write(output);
  await write(output);
  expect(withoutTimes(output.read()).split('\n').slice(2)).toEqual([
    '{"op":"upsert","index":"things","id":"1","seq":3,"ts":"T","document":{"n":9007199254740993,"tags":[]}}',
    '{"op":"delete","index":"things","id":"2","seq":4,"ts":"T"}',
    '',
  ]);
});

test('pretty indents', async () => {
  const output = new PassThrough();
  await write(output, true);
  expect(withoutTimes(output.read())).toContain(
    '  "ts": "T",\n  "document": {\n    "n": 9007199254740993,\n    "tags": []\n  }\n}\n{\n',
  );
});

test('a write waits for a slow reader, and fails when the reader is gone', async () => {
  const untaken: ((error: Error) => void)[] = [];
  const writing = write(new Writable({ write: (_, __, done) => untaken.push(done) }));
  expect(await Promise.race([writing, new Promise((resolve) => setImmediate(resolve, 'waiting'))])).toBe('waiting');
  untaken[0]!(new Error('write EPIPE'));
  await expect(writing).rejects.toMatchObject({ code: 'output_closed' });
});
