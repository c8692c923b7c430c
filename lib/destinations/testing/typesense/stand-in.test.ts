import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { range } from 'es-toolkit';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { canonicalJson } from '@/lib/model/engines/canonical-json';
import { startTypesenseStandIn } from './stand-in';

interface Exchange {
  name: string;
  method: string;
  path: string;
  api_key: 'valid' | 'wrong' | 'none';
  request_body: string | null;
  request_body_base64?: string;
  status: number;
  response_content_type: string;
  response_body: string;
}

const recorded = (file: string): Exchange[] => JSON.parse(readFileSync(new URL(file, import.meta.url), 'utf8'));

/** What the writer never asks for: schemas with `auto` fields, converted values, and documents sent one at a time. */
const NEVER_ASKED = /auto schema|dirty_values (drop|coerce)|^single /;

let server: Awaited<ReturnType<typeof startTypesenseStandIn>>;
beforeEach(async () => void (server = await startTypesenseStandIn()));
afterEach(() => server.stop());

async function call(method: string, path: string, body: string | Buffer, key: Exchange['api_key'] = 'valid') {
  const headers = key === 'none' ? {} : { 'x-typesense-api-key': key === 'valid' ? server.apiKey : 'wrong' };
  const [response] = await once(http.request(server.url, { method, path, headers }).end(body), 'response');
  return { status: response.statusCode, type: response.headers['content-type'], body: await text(response) };
}

/** Leaves out what varies between runs, and the JSON parser's own wording. */
function comparable({ status, type, body }: { status: number; type: string; body: string }) {
  const steady = body
    .replace(/"(created_at|search_time_ms)":\d+/g, '"$1":0')
    .replace(/(\[json\.exception\.parse_error\.101\])(?:[^"\\]|\\.)*/g, '$1');
  return { status, type: type.split(';')[0], lines: steady.split('\n').map((line) => line && canonicalJson(line)) };
}

/** Likewise cloning, paging by other means, and the finer points of an export. Nothing is ranked or pinned here. */
const NEVER_ASKED_OF_30 = /^(debug$|clone|search (before|after (linking|unlinking|its curation)|second))|NOTHING/;

test.each([
  [29, 'exchanges.json', NEVER_ASKED, 443],
  [30, 'exchanges-30.json', NEVER_ASKED_OF_30, 0],
] as const)(
  'answers the exchanges that were recorded of %i as the real server did',
  async (version, file, unasked, count) => {
    await server.stop();
    server = await startTypesenseStandIn(version);
    const replayed = recorded(file).filter(({ name }) => !unasked.test(name));
    expect.soft(replayed).toHaveLength(count);
    for (const exchange of replayed) {
      const { name, method, path, api_key, request_body, request_body_base64 } = exchange;
      const body = request_body_base64 ? Buffer.from(request_body_base64, 'base64') : (request_body ?? '');
      const answer = { status: exchange.status, type: exchange.response_content_type, body: exchange.response_body };
      expect.soft(comparable(await call(method, path, body, api_key)), name).toEqual(comparable(answer));
    }
  },
);

test('cuts a well-compressed import short, and still answers 200', async () => {
  await call('POST', '/collections', '{"name":"c","fields":[{"name":"a","type":"string"}]}');
  const lines = range(2000).map((id) => JSON.stringify({ id: String(id), a: 'same '.repeat(40) }));
  const { status, body } = await call('POST', '/collections/c/documents/import', gzipSync(lines.join('\n')));
  expect(status).toBe(200);
  expect(body.split('\n').length).toBeLessThan(1000);
});
