import { expect, test } from 'vitest';
import { holderOf, nextStep, TRANSITIONS } from './lifecycle';

const RUN = 7;
const keyed = { entries: [{ table: 'items', key: ['id'] }] };
const of = (state, rest = {}) => ({ state, runId: RUN, rebuildReason: null, plan: keyed, fits: true, ...rest });
const earlier = of('current', { runId: 6 });

test.each([
  ['there is no generation', [], 'prepare'],
  ['an earlier run loaded the index', [earlier], 'prepare'],
  ['this run has loaded it', [of('current')], 'serve', 0],
  ['what it loaded is marked', [of('current', { rebuildReason: 'why' })], 'prepare'],
  ['what it loaded is of another mapping', [of('current', { fits: false })], 'prepare'],
  ['preparing was cut off', [earlier, of('preparing')], 'prepare'],
  ['loading was cut off', [earlier, of('loading')], 'load', 1],
  ['a rebuild was cut off', [of('current', { rebuildReason: 'why' }), of('loading')], 'load', 1],
  ['the load was marked on the way', [earlier, of('loading', { rebuildReason: 'why' })], 'prepare'],
  ["the load is another run's", [of('loading', { runId: 6 })], 'prepare'],
  ['the load has no key to go on from', [of('loading', { plan: { entries: [{ table: 'log', key: [] }] } })], 'prepare'],
  ['a load with no key is complete', [of('loaded', { plan: { entries: [{ table: 'log', key: [] }] } })], 'publish', 0],
  ['the mapping changed at the gates', [earlier, of('loaded', { fits: false })], 'prepare'],
  ['any run decided on a swap', [earlier, of('swapping', { runId: 6, fits: false, rebuildReason: 'why' })], 'swap', 1],
  ['its release is held', [earlier, of('held', { runId: 6 })], 'wait', 1],
  ['a held release is of another mapping', [earlier, of('held', { fits: false })], 'prepare'],
  ['its version was turned down', [of('current', { fits: false, declined: { version: 3 } })], 'wait', 0],
  ['an earlier version was turned down', [of('current', { fits: false, declined: { version: 2 } })], 'prepare'],
  ['a rollback left a later index beside it', [of('current'), of('previous', { fits: false })], 'serve', 0],
  ['only the previous index fits', [of('current', { fits: false }), of('previous')], 'prepare'],
])('when %s', (_, generations, step, position?) => {
  expect(nextStep(generations, { id: RUN, version: 3, mode: 'live' }, ({ fits }) => fits)).toEqual({
    step,
    generation: generations[position],
  });
});

test('a full run loads, whatever an earlier one left waiting', () => {
  const waiting = [of('current', { runId: 5, declined: { version: 3 } }), of('held', { runId: 6 })];
  expect(nextStep(waiting, { id: RUN, version: 3, mode: 'full' }, () => true)).toEqual({ step: 'prepare' });
});

test('every state but the last leads to current, and nothing leads out of it', () => {
  const reaches = (state, seen = []) =>
    state === 'current' || TRANSITIONS[state].some((next) => !seen.includes(next) && reaches(next, [...seen, state]));
  expect(Object.keys(TRANSITIONS).filter((state) => !reaches(state))).toEqual(['dropping']);
  expect(TRANSITIONS.current).toEqual([]);
});

test("an index holds the current generation's documents, or else those of an unfinished load in place", () => {
  const loading = of('loading');
  expect([holderOf([earlier, loading]), holderOf([loading]), holderOf([])]).toEqual([earlier, loading, undefined]);
});
