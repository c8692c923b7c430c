import { sql, type SQL } from 'drizzle-orm';

export const NOW = sql`now()`;

export function fromNow(ms: number): SQL {
  return sql`now() + ${ms} * interval '1 millisecond'`;
}

/** One parameter for a whole list, which drizzle would otherwise spread. */
export function textArray(values: readonly (string | null)[]): SQL {
  return sql`${sql.param(values)}::text[]`;
}

export function bigintArray(values: readonly number[]): SQL {
  return sql`${sql.param(values)}::bigint[]`;
}

/** Stands in for a key in a unique index, which could not hold a long one. */
export function hashOf(key: SQL): SQL {
  return sql`encode(sha256(convert_to(${key}, 'UTF8')), 'base64')`;
}

/** A condition on a table that has `key_hash`. */
export function hasKeyAmong(keys: readonly string[]): SQL {
  return sql`key_hash in (select ${hashOf(sql`wanted`)} from unnest(${textArray(keys)}) wanted)`;
}
