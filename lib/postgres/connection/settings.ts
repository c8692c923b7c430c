import { quoteText } from '../quote';

/**
 * Everything that changes how Postgres reads or writes a value as text. `lc_monetary` is left alone, because it says
 * how many of a stored amount's digits are fractions.
 */
export const PINNED_SETTINGS: Record<string, string> = {
  TimeZone: 'UTC',
  DateStyle: 'ISO, MDY',
  IntervalStyle: 'postgres',
  extra_float_digits: '1',
  bytea_output: 'hex',
  standard_conforming_strings: 'on',
};

/** Queries are short and many: compiling them or starting parallel workers costs more than it saves. */
const PLANNER_SETTINGS = { jit: 'off', max_parallel_workers_per_gather: '0', work_mem: '16MB' };

/** Settings are local to the transaction, so that nothing stays behind on a pooler's server connection. */
export function beginReadOnly(timeoutMs: number): string {
  const timeouts = {
    statement_timeout: timeoutMs,
    lock_timeout: Math.ceil(Math.min(timeoutMs / 2 || Infinity, 30_000)),
  };
  const settings = Object.entries({ ...PINNED_SETTINGS, ...PLANNER_SETTINGS, ...timeouts });
  return ['begin read only', ...settings.map(([name, value]) => `set local ${name} = ${quoteText(`${value}`)}`)].join(
    '; ',
  );
}
