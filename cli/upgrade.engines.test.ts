// What the first release stored, documented and offered, on today's code.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { sortBy } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { testEngine } from '@/lib/destinations/testing/engines';
import { createTestDatabase, testServers, uniqueName } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import { operations } from '@/lib/model/api/openapi';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { DUMPS } from '@/lib/store/testing/dumps';
import { eventually } from '@/lib/sync/testing/eventually';
import { registerAccessCommands } from './access-commands';
import { registerFileCommands } from './file-commands';
import { registerProcessCommands } from './process-commands';
import contract from './testing/released/contract.json';
import { createWorkspace } from './testing/workspace';

const words = (text = '') => text.split(' ').filter(Boolean);

test('every command, flag, route and key of the release is still there, and its documented file is valid', () => {
  const program = new Command();
  for (const register of [registerProcessCommands, registerFileCommands, registerAccessCommands]) register(program);
  const lost = Object.entries(contract.commands).flatMap(([name, flags]) => {
    const command = program.commands.find((one) => one.name() === name);
    return command ? words(flags).filter((flag) => !command.options.some(({ long }) => long === flag)) : name;
  });
  for (const [route, keys] of Object.entries(contract.routes)) {
    const today = operations().find(({ method, path }) => `${method} ${path}` === route);
    const [taken, given] = keys.split('->').map(words);
    const lacks = (wanted, ...schemas) => wanted.filter((key) => !schemas.some((schema) => schema?.shape?.[key]));
    lost.push(
      ...(today
        ? [...lacks(taken, today.query, today.body), ...lacks(given, today.response)].map((key) => `${route} ${key}`)
        : [route]),
    );
  }
  expect([Object.keys(contract.routes).length > 60, lost]).toEqual([true, []]);
  expect(
    requirePipelineFile(readFileSync(join(import.meta.dirname, 'testing/released/documented.yaml'), 'utf8')).value
      .version,
  ).toBe(1);
});

test('a database of the release, whose worker died in a live run, loses nothing and goes on', async () => {
  const [app, source, engine] = await Promise.all([
    createTestDatabase(),
    createTestDatabase(),
    testEngine('meilisearch'),
  ]);
  const { secret } = JSON.parse(readFileSync(join(DUMPS, '0000_start.json'), 'utf8'));
  const { url, apiKey } = testServers().meilisearch;
  // Slots and indexes are shared by all tests on a server.
  const [prefix, slot] = [uniqueName('books'), uniqueName('indexloom')];
  const dump = readFileSync(join(DUMPS, '0000_start.sql'), 'utf8')
    .replaceAll('http://127.0.0.1:22920', url)
    .replaceAll('"indexPrefix":"books"', `"indexPrefix":"${prefix}"`)
    .replaceAll('books_books', `${prefix}_books`)
    .replace('indexloom_08a83790bcbb41b39875add94bdad7ee', slot);
  await withClient(app.url, (client) => client.query(dump));
  await app.query("update indexloom.runs set status = 'running', request = null where mode = 'live'");

  // The source and the index as they were then: two changes are pending, and a third waits in the slot.
  await source.query(`create table books (code text primary key, title text, pages text);
    insert into books values ('rowdata-1', 'first again', '120'), ('rowdata-2', 'second again', 'many');
    create publication indexloom_books for table books`);
  await source.query(`select pg_create_logical_replication_slot('${slot}', 'pgoutput')`);
  await source.query("insert into books values ('during', 'while it was down', '1')");
  await engine.call('POST', `/indexes/${prefix}_books/documents?primaryKey=_id`, [
    { _id: 'rowdata-1', code: 'rowdata-1', title: 'first', pages: 120 },
  ]);

  const workspace = await createWorkspace({
    INDEXLOOM_DATABASE_URL: app.url,
    INDEXLOOM_SECRET: secret,
    INDEXLOOM_CONN_LIBRARY_URL: source.url,
    INDEXLOOM_CONN_SEARCH_URL: url,
    INDEXLOOM_CONN_SEARCH_API_KEY: apiKey,
  });
  const kept = () =>
    app.query(`select (select count(*) from indexloom.pipeline_versions) as versions, (select count(*) from indexloom.runs) as runs,
      (select count(*) from indexloom.schedules) as schedules, (select count(*) from indexloom.connections) as connections`);
  const before = await kept();
  // Its webhook led to a listener that is gone.
  await app.query('update indexloom.webhooks set enabled = false; delete from indexloom.alert_deliveries');
  const worker = workspace.start(['worker']);
  onTestFinished(async () => {
    await worker.stop('SIGKILL');
    await Promise.all([workspace.remove(), app.drop(), source.drop(), engine.dropAll(prefix)]);
  });

  const titles = async () => sortBy(await engine.documents(`${prefix}_books`), ['code']).map(({ title }) => title);
  await eventually(titles).toEqual(['while it was down', 'first again']);
  await source.query("update books set pages = '7' where code = 'rowdata-2'; delete from books where code = 'during'");
  await eventually(titles).toEqual(['first again', 'second again']);
  expect([await kept(), await app.query('select status from indexloom.runs where id = 6')]).toEqual([
    before,
    [{ status: 'running' }],
  ]);

  const file = await workspace.write((await workspace.run(['export', 'books'])).stdout);
  expect(await workspace.run(['apply', file, '--dry-run', '--json'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('"changes":[]'),
  });
});
