import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { PROMPT } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { useRig } from '@/lib/sync/testing/rig';

beforeAll(() => void vi.stubEnv('TZ', 'America/New_York'));
afterAll(() => void vi.unstubAllEnvs());

const rig = useRig();

const MOMENTS = `('2024-03-10 02:30:00.000001Z', '2024-03-10 02:30', '0044-03-15 BC', 'NaN'),
  ('0044-03-15 12:00Z BC', 'infinity', '2024-03-10', '-Infinity'), ('infinity', '2024-11-03 01:30', '-infinity', '0.1')`;

const DOCUMENTS = [
  { at: '2024-03-10T02:30:00.000001+00:00', local: '2024-03-10T02:30:00+00:00', day: '-0043-03-15', ratio: null },
  { at: '-0043-03-15T12:00:00+00:00', local: null, day: '2024-03-10', ratio: null },
  { at: null, local: '2024-11-03T01:30:00+00:00', day: null, ratio: 0.1 },
];

test('NaN, infinity and BC dates are the same loaded and live, with the database in Kolkata and the worker in New York', async () => {
  expect(new Date(0).getTimezoneOffset()).toBe(300);
  const insert = (phase: string) =>
    `insert into moments select '${phase}', a::timestamptz, b::timestamp, c::date, d::float8
       from (values ${MOMENTS}) given (a, b, c, d)`;
  const scene = await rig.scene({
    sql: `do $$ begin
          execute format('alter database %I set timezone = ''Asia/Kolkata''', current_database());
          execute format('alter database %I set datestyle = ''SQL, DMY''', current_database());
        end $$;
        create table moments (phase text, at timestamptz, local timestamp, day date, ratio float8, primary key (phase, at, local, day));
        ${insert('loaded')}`,
    indexes: [{ name: 'moments', table: 'moments', allColumns: true }],
    destination: PROMPT,
  });
  const expectPhases = (...phases: string[]) => {
    const expected = phases.flatMap((phase) => DOCUMENTS.map((document) => ({ phase, ...document })));
    return eventually(async () => new Set(await scene.documents())).toEqual(new Set(expected));
  };
  await scene.live();
  await expectPhases('loaded');
  await scene.query(insert('live'));
  await expectPhases('loaded', 'live');
  await scene.query("delete from moments where phase = 'loaded'");
  await expectPhases('live');
});
