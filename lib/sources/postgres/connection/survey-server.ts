import type { Client, Pool } from 'pg';

/** What a new connection has reached. */
export interface Survey {
  /** The cluster's own identifier and the database's. A standby or a disk snapshot has those of its original. */
  database: string;
  /** Tells two running copies of one cluster apart. */
  startedAt: string;
  listensAt: string;
  standby: boolean;
  encoding: string;
  /** Connections that we may still take, after those that are left to others. */
  spare: number;
}

/** Or a tenth of a small server's. */
const LEFT_TO_OTHERS = 5;

// pg_stat_database counts every role's sessions, which pg_stat_activity hides. Replication has places of its own.
const SURVEY = `
  select (select oid from pg_database where datname = current_database())::text as oid,
    extract(epoch from pg_postmaster_start_time())::text as "startedAt", pg_is_in_recovery() as standby,
    current_setting('server_encoding') as encoding, concat(inet_server_addr(), ':', current_setting('port')) as "listensAt",
    has_function_privilege('pg_control_system()', 'execute') as identified,
    (most - current_setting('superuser_reserved_connections')::int
      - coalesce(current_setting('reserved_connections', true)::int, 0) - least(${LEFT_TO_OTHERS}, most / 10)
      - (select sum(numbackends) from pg_stat_database)
      + (select count(*) from pg_replication_slots where active and database is not null))::int as spare
  from cast(current_setting('max_connections') as int) most`;

export async function surveyServer(client: Client | Pool): Promise<Survey> {
  const { rows } = await client.query<Omit<Survey, 'database'> & { oid: string; identified: boolean }>(SURVEY);
  const { oid, identified, ...survey } = rows[0]!;
  const system = identified
    ? await client.query<{ id: string }>('select system_identifier::text as id from pg_control_system()')
    : undefined;
  return { ...survey, database: `${system?.rows[0]?.id ?? ''}/${oid}` };
}

export async function serverVersion(client: Client): Promise<number> {
  const { rows } = await client.query<{ server_version_num: string }>('show server_version_num');
  return Number(rows[0]?.server_version_num);
}
