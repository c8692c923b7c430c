import { afterAll, expect, test } from 'vitest';
import { createLibrary } from '../testing/library';

const library = await createLibrary();
afterAll(library.remove);

test('diff, a held run, test, promote, rollback and discard, with no server', async () => {
  const file = library.pipeline({ tests: [{ query: 'moss', includes: [2] }] });
  const { name, indexes } = file.pipeline;
  const command = (...args) => library.run(args, library.app);
  const good = await library.write(file);
  indexes[0].fields[1] = { name: 'title', kind: 'constant', value: 'Untitled', type: 'text' };
  const bad = await library.write(file);
  const title = async () => (await library.indexed(name))[2].title;
  expect(await command('run', good)).toMatchObject({ status: 0 });

  const {
    indexes: [changes],
  } = JSON.parse((await command('diff', bad, '--all', '--json')).stdout);
  expect(changes).toMatchObject({
    index: 'books',
    added: 0,
    removed: 0,
    changed: changes.compared,
    fields: [{ field: 'title' }],
  });
  expect(await command('run', bad)).toMatchObject({ status: 4, stderr: expect.stringContaining('"moss" lacks key 2') });
  expect(await title()).toBe('Moss');

  expect(await command('promote', name)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('now serves version 2'),
  });
  expect([await title(), (await command('test', bad)).status]).toEqual(['Untitled', 3]);
  expect(await command('rollback', good)).toMatchObject({ status: 0 });
  expect([await title(), (await command('test', good)).status]).toEqual(['Moss', 0]);
  expect(await command('discard', name)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('previous index'),
  });
  expect(await command('rollback', name)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('No previous index'),
  });
});
