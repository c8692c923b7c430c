import type { ConnectionTest, ResolvedConnection } from '@/lib/model/connections/connection';
import { IndexloomError, toReport } from '@/lib/model/errors';
import { openDatabase, queryRows } from './database';
import { databaseError } from './source-error';

const STEPS = ['reachable', 'authenticated', 'readable'] as const;
const OLDEST_VERSION = 140_000;

const SURVEY = `
  select split_part(current_setting('server_version'), ' ', 1) as version,
    current_setting('server_version_num')::int as number, quote_ident(current_user) as role, count(*)::int as tables,
    count(*) filter (where has_schema_privilege(n.oid, 'usage') and has_any_column_privilege(c.oid, 'select'))::int as readable
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^(pg_|information_schema$)'`;

interface Survey {
  version: string;
  number: number;
  role: string;
  tables: number;
  readable: number;
}

/** Reports each step on its own, and never throws. */
export async function testSource(connection: ResolvedConnection<'postgres'>): Promise<ConnectionTest> {
  let survey: Survey | undefined;
  try {
    survey = await readSurvey(connection);
    assertUsable(survey);
    const message = `${survey.readable} of ${survey.tables} tables and views can be read.`;
    const steps = STEPS.map((name) => ({ name, status: 'ok' as const, ...(name === 'readable' && { message }) }));
    return { ok: true, version: survey.version, steps };
  } catch (error) {
    const { code, message, remedy } = toReport(error);
    const answered = code === 'source_authentication' || databaseError(error) !== undefined;
    const failed = survey ? 2 : Number(answered);
    const steps = STEPS.map((name, step): ConnectionTest['steps'][number] =>
      step === failed
        ? { name, status: 'failed', message, remedy }
        : { name, status: step < failed ? 'ok' : 'skipped' },
    );
    return { ok: false, version: survey?.version, steps };
  }
}

async function readSurvey(connection: ResolvedConnection<'postgres'>): Promise<Survey> {
  const source = openDatabase(connection, { purpose: 'connection test' });
  try {
    return (await queryRows<Survey>(source, SURVEY, { timeoutMs: 10_000 }))[0]!;
  } finally {
    await source.close();
  }
}

function assertUsable({ version, number, role, tables, readable }: Survey): void {
  if (number < OLDEST_VERSION) {
    throw new IndexloomError('source_too_old', `Postgres ${version} is too old.`, {
      remedy: 'Use version 14 or later.',
    });
  }
  if (tables > 0 && readable === 0) {
    throw new IndexloomError('source_permission', `The role ${role} may read none of the ${tables} tables.`, {
      remedy: `Grant it access, as with: GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${role};`,
    });
  }
}
