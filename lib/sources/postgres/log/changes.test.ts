import { expect, test } from 'vitest';
import { Changes } from './changes';
import { UNCHANGED } from './pgoutput';

const OID = 5;
const AT = new Date(1000);

/** Reviews of a book: `book_id` leads to the document, `stars` is in it, and `seen` is not. */
function following(identity: string[], decides?: true) {
  const route = { table: { schema: 'public', table: 'reviews' }, link: ['book_id'], decides };
  const followed = {
    generationId: 1,
    entry: 'books',
    route,
    reads: new Set(['book_id', 'stars']),
    members: [],
    byPass: new Set(),
  };
  const changes = new Changes((oid) => (oid === OID ? [followed] : []));
  const columns = ['id', 'book_id', 'stars', 'seen'].map((name) => ({ name, inIdentity: identity.includes(name) }));
  changes.add({ type: 'relation', oid: OID, columns });
  changes.add({ type: 'begin', xid: 40, committedAt: AT });
  const row = (before, after, oid = OID) =>
    changes.add({ type: 'row', oid, before, after, whole: identity.length === 4, inserted: before === null });
  return { changes, followed, row, links: () => [...(changes.batch.links.get(followed) ?? [])] };
}
const FULL = ['id', 'book_id', 'stars', 'seen'];

test.each([
  ['an insert', null, ['1', '7', '5', '0'], ['["7"]']],
  ['a delete', ['1', '7', '5', '0'], undefined, ['["7"]']],
  ['a move to another book', ['1', '7', '5', '0'], ['1', '8', '5', '0'], ['["7"]', '["8"]']],
  ['a move to no book', ['1', '7', '5', '0'], ['1', null, '5', '0'], ['["7"]']],
  ['a change beside a link that was not logged again', ['1', '7', '5', '0'], ['1', UNCHANGED, '4', '0'], ['["7"]']],
  ['a change to a column that no document reads', ['1', '7', '5', '0'], ['1', '7', '5', '1'], []],
])('%s gives the links of the documents that it may change', (_, before, after, expected) => {
  const { row, links } = following(FULL);
  row(before, after);
  expect(links()).toEqual(expected);
});

test('an update that does not log its old link is a gap, and an insert is not', () => {
  const { changes, row, links } = following(['id']);
  row(null, ['1', '7', '5', '0']);
  expect([links(), changes.batch.gaps.size]).toEqual([['["7"]'], 0]);
  row(undefined, ['1', '8', '5', '0']);
  expect([...changes.batch.gaps]).toEqual([[1, 'reviews changed without logging book_id.']]);
});

test('where that is known, it is left to the passes, and the new link is followed at once', () => {
  const { changes, followed, row, links } = following(['id']);
  followed.byPass.add(OID);
  row(undefined, ['1', '8', '5', '0']);
  expect([links(), changes.batch.gaps.size]).toEqual([['["8"]'], 0]);
});

test('a link is given once in a transaction, whatever its batches, and again in the next', () => {
  const { changes, row, links } = following(FULL);
  row(null, ['1', '7', '5', '0']);
  changes.take();
  row(null, ['2', '7', '5', '0']);
  expect(links()).toEqual([]);
  changes.add({ type: 'commit', position: 20n, time: 1n });
  changes.add({ type: 'begin', xid: 41, committedAt: AT });
  row(null, ['3', '7', '5', '0']);
  expect(links()).toEqual(['["7"]']);
});

test.each([
  [true, [1]],
  [undefined, []],
])('a truncate excuses a loss only where the table decides what exists: %s', (decides, excused) => {
  const { changes } = following(FULL, decides);
  changes.add({ type: 'truncate', oids: [OID, 99] });
  expect([[...changes.batch.gaps.keys()], [...changes.batch.truncated]]).toEqual([[1], excused]);
});

test('the position never lies inside a transaction, and moves past tables that nobody follows', () => {
  const { changes, row } = following(FULL);
  row(null, ['1'], 99);
  changes.add({ type: 'keepalive', position: 10n });
  expect(changes.take()).toMatchObject({ xids: new Set() });
  expect(changes.batch.position).toBeUndefined();
  changes.add({ type: 'commit', position: 20n, time: 1n });
  changes.add({ type: 'keepalive', position: 30n });
  expect(changes.take()).toMatchObject({ position: 30n, lastCommit: { position: 20n } });
});

test('a huge transaction fills batch after batch, each of which waits for it to be visible', () => {
  const { changes, row } = following(FULL);
  for (let batches = 0, id = 0; batches < 2; batches += 1) {
    const first = id;
    while (!changes.full) row(null, ['1', String(++id), '5', '0']);
    expect(id - first).toBeLessThan(25_000);
    const batch = changes.take();
    expect([[...batch.xids], batch.oldestCommit, batch.position]).toEqual([[40], AT, undefined]);
  }
});
