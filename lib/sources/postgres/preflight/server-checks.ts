import { PassingError, toReport } from '@/lib/model/errors';
import { failed, passed, warned, type PreflightCheck } from '@/lib/model/runs/preflight';
import { queryRows, type Database } from '../connection/database';
import { databaseError, sourceError } from '../connection/source-error';
import { quoteName } from '../quote';
import { AMAZON, CONFIGURED_ELSEWHERE, PROVIDERS, type Provider } from './providers';

const RESTART = 'Run this as a superuser, then restart Postgres.';

interface Server {
  role: string;
  standby: boolean;
  walLevel: string;
  slotLimit: number;
  freeSlots: number;
  hasSlot: boolean;
  keepSize: string;
  synchronous: string;
  /** Undefined where `ALTER SYSTEM` is the way to change a setting. */
  provider?: Provider;
}

const SERVER = `
  select current_user as role, pg_is_in_recovery() as standby, current_setting('wal_level') as "walLevel",
    current_setting('max_replication_slots')::int as "slotLimit",
    (current_setting('max_replication_slots')::int - (select count(*) from pg_replication_slots))::int as "freeSlots",
    exists (select from pg_replication_slots where slot_name = $1) as "hasSlot",
    current_setting('max_slot_wal_keep_size') as "keepSize",
    current_setting('synchronous_standby_names') as synchronous,
    array(select rolname::text from pg_roles where rolname = any($2)) as roles,
    current_setting('allow_alter_system', true) = 'off' as locked`;

/** What live sync needs of the server and the role, whatever the mapping. */
export async function serverChecks(source: Database, slot: string | undefined): Promise<PreflightCheck[]> {
  const values = [slot, PROVIDERS.map(({ role }) => role)];
  const rows = await queryRows<Server & { roles: string[]; locked: boolean | null }>(source, SERVER, { values });
  const { roles, locked, ...found } = rows[0]!;
  const provider = PROVIDERS.find(({ role }) => roles.includes(role)) ?? (locked ? CONFIGURED_ELSEWHERE : undefined);
  const server = { ...found, provider };
  return [checkLog(server), await checkConnection(source, server), checkSlots(server), checkRetention(server)];
}

function checkLog({ standby, walLevel, provider, synchronous }: Server): PreflightCheck {
  const name = 'Logical replication';
  if (standby)
    return failed(name, 'This server is a standby.', { remedy: 'Connect to the primary, or use incremental runs.' });
  if (walLevel !== 'logical') {
    const advice = provider
      ? { remedy: `${provider.logical} Incremental runs work without it.` }
      : { remedy: `${RESTART} Incremental runs work without it.`, sql: 'alter system set wal_level = logical;' };
    return failed(name, `wal_level is ${walLevel}, and live sync needs logical.`, advice);
  }
  if (synchronous.includes('*')) {
    return failed(
      name,
      'synchronous_standby_names holds *, so commits could wait for Indexloom while it waits for them.',
      {
        remedy: 'List the standbys by name instead.',
      },
    );
  }
  return passed(name, 'wal_level is logical.');
}

/** Tries it, since managed databases grant replication in ways that the role's flags do not show. */
async function checkConnection(source: Database, { role, provider }: Server): Promise<PreflightCheck> {
  const name = 'Replication connection';
  try {
    const client = await source.replicate({ query_timeout: 10_000 });
    await client.query('IDENTIFY_SYSTEM').finally(() => client.end());
    return passed(name, `The role ${role} can stream changes over a direct connection.`);
  } catch (cause) {
    const error = sourceError(cause);
    const { message } = toReport(error);
    switch (databaseError(error)?.code) {
      case '42501':
        return failed(name, `The role ${role} may not stream changes.`, {
          remedy: 'Run this as an administrator.',
          sql:
            provider === AMAZON
              ? `grant rds_replication to ${quoteName(role)};`
              : `alter role ${quoteName(role)} replication;`,
        });
      // A pooler refuses the parameter, or drops it and passes the command on as SQL.
      case '08P01':
      case '42601':
      case '0A000':
        return failed(name, 'This address is a connection pooler, which cannot carry replication.', {
          remedy: 'Live sync needs a direct connection to Postgres. Full and incremental runs work through the pooler.',
        });
      case '53300':
        return failed(name, message, {
          remedy: 'Raise max_wal_senders and restart Postgres, or end another replication client.',
        });
      default:
        if (error instanceof PassingError) throw error;
        return failed(name, message, { remedy: toReport(error).remedy });
    }
  }
}

function checkSlots({ hasSlot, freeSlots, slotLimit, provider }: Server): PreflightCheck {
  const name = 'Replication slot';
  if (hasSlot) return passed(name, 'The pipeline has its slot.');
  if (freeSlots > 0) return passed(name, `${freeSlots} of ${slotLimit} slots are free, and the pipeline needs one.`);
  const [drop, more] = ['Drop one that is no longer needed.', slotLimit + 5];
  const advice = provider
    ? { remedy: `${drop} Or set max_replication_slots to ${more} in ${provider.place}, then restart.` }
    : { remedy: `${drop} Or: ${RESTART}`, sql: `alter system set max_replication_slots = ${more};` };
  return failed(name, `All ${slotLimit} replication slots are in use.`, advice);
}

function checkRetention({ keepSize, provider }: Server): PreflightCheck {
  const name = 'Retained WAL';
  if (keepSize !== '-1') return passed(name, `A slot can hold back at most ${keepSize}.`);
  return warned(
    name,
    'max_slot_wal_keep_size is unset, so while no Indexloom process runs to apply maxRetainedWalMb, the slot holds WAL without limit.',
    {
      remedy: `Set a limit that the disk can spare${provider ? `, in ${provider.place}` : ''}. Past it the slot is lost, and a pass over the source makes up for it.`,
      sql: provider ? undefined : "alter system set max_slot_wal_keep_size = '20GB';\nselect pg_reload_conf();",
    },
  );
}
