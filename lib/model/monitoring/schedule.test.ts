import { expect, test } from 'vitest';
import { describeCron, nextTicks } from './schedule';

/** As workers find them: each from the moment at which the one before it fired. */
function ticks(cron: string, timeZone: string, from: string, count: number): string[] {
  let last = new Date(from);
  return Array.from({ length: count }, () => {
    [last] = nextTicks({ cron, timeZone }, new Date(last.getTime() + 3000), 1);
    return last.toISOString().slice(5, 16);
  });
}

test('a time of day keeps to its zone when the clocks change', () => {
  expect(ticks('0 9 * * *', 'Asia/Kolkata', '2027-01-01T00:00Z', 1)).toEqual(['01-01T03:30']);
  expect(ticks('0 9 * * *', 'Europe/Berlin', '2027-03-27T00:00Z', 2)).toEqual(['03-27T08:00', '03-28T07:00']);
});

test('a time that the clocks skip fires when they have changed, and one that they repeat fires once', () => {
  expect(ticks('30 2 * * *', 'America/New_York', '2027-03-13T12:00Z', 2)).toEqual(['03-14T07:00', '03-15T06:30']);
  expect(ticks('30 1 * * *', 'America/New_York', '2027-11-06T12:00Z', 2)).toEqual(['11-07T05:30', '11-08T06:30']);
});

test.each(['America/New_York', 'Europe/Berlin'])('in %s, the next tick is never in the past', (timeZone) => {
  for (const change of ['2027-03-14T07:00Z', '2027-11-07T06:00Z', '2027-03-28T01:00Z', '2027-10-31T01:00Z']) {
    for (let minutes = -70; minutes < 70; minutes += 10) {
      const now = new Date(Date.parse(change) + minutes * 60_000 + 3000);
      for (const cron of ['*/5 * * * *', '30 1,2 * * *']) {
        expect(nextTicks({ cron, timeZone }, now, 1)[0].getTime(), `${cron} at ${now.toJSON()}`).toBeGreaterThan(+now);
      }
    }
  }
});

test('cron is put in words', () => {
  expect(['*/5 * * * *', '30 2 * * 1-5', '@daily'].map(describeCron)).toEqual([
    'Every 5 minutes',
    'At 02:30, Monday through Friday',
    'At 00:00, every day',
  ]);
});

test.each([
  ['* * * * * *', 'UTC', `"* * * * * *" has 6 fields, and cron has five.`],
  ['61 * * * *', 'UTC', /is not a cron expression: .*61/],
  ['0 0 30 2 *', 'UTC', 'names a date that never comes'],
  ['@reboot', 'UTC', 'is not a cron expression'],
  ['0 3 * * *', 'Europe/Atlantis', 'There is no time zone called "Europe/Atlantis".'],
])('%s in %s is refused', (cron, timeZone, message) => {
  expect(() => nextTicks({ cron, timeZone }, new Date(), 1)).toThrow(message);
});
