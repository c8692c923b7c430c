import { expect, test } from 'vitest';
import { History } from './history';

const RECORD = { acknowledged: 500n, lastCommitPosition: 400n, lastCommitTime: 7n };
const commit = (position: bigint, time: bigint) => ({ type: 'commit' as const, position, time });
const keepalive = (position: bigint) => ({ type: 'keepalive' as const, position });

test.each([
  ['the slot is past our last commit', 400n, [commit(600n, 9n)], true],
  [
    'a crash makes the same commits come again',
    100n,
    [keepalive(100n), commit(300n, 5n), commit(400n, 7n), keepalive(900n)],
    true,
  ],
  ['the log goes past that commit without it', 100n, [commit(300n, 5n), keepalive(400n)], false],
  ['another commit comes after its place', 100n, [commit(408n, 7n)], false],
  ['another commit lies in its place', 100n, [commit(400n, 8n)], false],
])('the history when %s', (_, confirmed, messages, agrees) => {
  const history = new History(RECORD, confirmed);
  expect(messages.every((message) => history.agreesWith(message))).toBe(agrees);
});

test('commits that come again do not move the record back', () => {
  const history = new History(RECORD, 100n);
  history.advance({ position: 300n, lastCommit: commit(300n, 5n) });
  expect(history.position).toEqual(RECORD);
  history.advance({ position: 700n, lastCommit: commit(600n, 9n) });
  expect(history.position).toEqual({ acknowledged: 700n, lastCommitPosition: 600n, lastCommitTime: 9n });
});
