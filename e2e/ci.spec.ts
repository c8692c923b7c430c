// The recipe of docs/ci.md, by commands that have only the app's address and a key.
import { createWorkspace } from '@/cli/testing/workspace';
import { createKey } from '@/lib/model/api/access';
import { listSchedules } from '@/lib/model/api/schedules';
import { FILMS, FILMS_SQL, LOUD, RATING, TITLE } from '@/lib/sync/testing/films';
import { ID } from '@/lib/sync/testing/items';
import { test } from './support/operating';
import { expect } from './support/test';

test('a pull request is diffed, and its merge is applied, waited for and tested', async ({
  api,
  addPipeline,
  baseURL,
}) => {
  const { id, name, definition, engine } = await addPipeline({
    sql: FILMS_SQL,
    engine: 'meilisearch',
    indexes: [FILMS],
  });
  const workspace = await createWorkspace();
  const keyOf = async (role: 'editor' | 'viewer') =>
    (await api(createKey, { body: { name: `${name} ${role}`, role } })).key;
  const [editor, viewer] = [await keyOf('editor'), await keyOf('viewer')];
  const as = (key: string, ...args: string[]) =>
    workspace.run([...args, '--server', `${baseURL}/ `], { INDEXLOOM_API_KEY: `${key}\n` });
  const ci = (...args: string[]) => as(editor, ...args);
  const fileOf = (entry: object, more = {}) =>
    workspace.write({ version: 1, pipeline: { ...definition, indexes: [entry], ...more } });
  const said = (status: number, text: string) => ({ status, stderr: expect.stringContaining(text) });
  const title = async () => (await engine.call<{ title: string }>('GET', `/indexes/${name}_films/documents/1`)).title;

  const first = await fileOf(FILMS);
  expect(await ci('run', first)).toMatchObject(said(0, '120 documents written'));
  expect(await ci('run', first, '--mode', 'live')).toMatchObject(said(0, 'serves version 1'));

  const loud = await fileOf(LOUD, { schedules: [{ mode: 'verify', cron: '0 3 29 2 *' }] });
  expect(await as(viewer, 'apply', loud)).toMatchObject({ status: 1, stderr: expect.stringMatching(/editor/) });
  expect(await as('wrong', 'diff', loud)).toMatchObject(said(1, 'the API key is not valid'));
  expect(await ci('diff', loud)).toMatchObject({ status: 0, stdout: expect.stringContaining('title changes in 120') });
  expect(await title()).toBe('Dinosaur 1');
  expect(await ci('apply', loud, '--wait')).toMatchObject(said(0, 'serves version 2'));
  expect([await title(), await ci('test', loud)]).toMatchObject(['DINOSAUR 1', said(0, '"dinosaur" has 3 hits')]);
  expect((await api(listSchedules, { params: { id } })).items).toMatchObject([{ mode: 'verify', timeZone: 'UTC' }]);
  expect((await ci('export', name)).stdout).toContain('cron: 0 3 29 2 *');

  expect(await ci('rollback', name)).toMatchObject({ status: 0 });
  expect(await title()).toBe('Dinosaur 1');
  const broken = await fileOf({ ...FILMS, fields: [ID, { ...TITLE, column: 'views' }, RATING] });
  expect(await ci('apply', broken, '--wait')).toMatchObject(said(4, '"dinosaur" has 0 hits'));
  expect(await ci('discard', name)).toMatchObject(said(0, 'held release'));
  expect(await ci('stop', name)).toMatchObject(said(0, 'is released'));
  expect(
    await ci('apply', await fileOf({ ...FILMS, fields: [ID, { ...TITLE, column: 'titel' }] }), '--wait'),
  ).toMatchObject(said(1, 'Did you mean "title"?'));
  await workspace.remove();
});
