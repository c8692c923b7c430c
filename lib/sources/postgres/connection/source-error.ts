import pg from 'pg';
import { IndexloomError, PassingError } from '@/lib/model/errors';

interface Diagnosis {
  /** Matches a SQLSTATE, or the code of a system or TLS error. */
  pattern: RegExp;
  code: string;
  summary: string;
  remedy: string;
  passing?: true;
}

const CHECK_ADDRESS = 'Check the host and the port, that Postgres is running, and that no firewall is in the way.';

const DIAGNOSES: Diagnosis[] = [
  {
    pattern: /^28P01$/,
    code: 'source_authentication',
    summary: 'Postgres refused the user name or password',
    remedy: "Correct the connection's user and password.",
  },
  {
    pattern: /^28000$/,
    code: 'source_authentication',
    summary: 'Postgres refused the sign-in',
    remedy: 'Check the user name, that pg_hba.conf admits this address, and whether it requires TLS.',
  },
  {
    pattern: /^3D000$/,
    code: 'source_database_missing',
    summary: 'There is no such database',
    remedy: "Correct the connection's database name.",
  },
  {
    pattern: /^42501$/,
    code: 'source_permission',
    summary: "The connection's role lacks a privilege",
    remedy: 'Grant it, or connect as a role that has it.',
  },
  {
    pattern: /^(42P01|42703|3F000)$/,
    code: 'source_schema_changed',
    summary: 'The mapping no longer fits the database',
    remedy: 'Check the pipeline, and correct or remove the field.',
  },
  {
    pattern: /^57014$/,
    code: 'source_timeout',
    summary: 'A query on the source was cancelled',
    remedy: 'Check the pipeline for missing join indexes and slow SQL expressions.',
  },
  {
    pattern: /^(55P03|40001|40P01|72000|53...)$/,
    code: 'source_busy',
    summary: 'The source is busy',
    remedy: 'Try again when it has free connections and the table is not locked.',
    passing: true,
  },
  {
    pattern: /^(57P0.|08...|25P03|ECONNRESET|EPIPE|ECONNABORTED|ERR_STREAM_\w+)$/,
    code: 'source_unavailable',
    summary: 'The connection to Postgres was lost',
    remedy: 'Check whether the server is restarting.',
    passing: true,
  },
  {
    pattern: /^(ECONNREFUSED|ENOENT)$/,
    code: 'source_unreachable',
    summary: 'Postgres refused the connection',
    remedy: CHECK_ADDRESS,
    passing: true,
  },
  {
    pattern: /^(ENOTFOUND|EAI_AGAIN)$/,
    code: 'source_unreachable',
    summary: 'The host name of the source was not found',
    remedy: "Check the connection's host.",
    passing: true,
  },
  {
    pattern: /^(ETIMEDOUT|EHOST\w+|ENET\w+|EADDRNOTAVAIL)$/,
    code: 'source_unreachable',
    summary: 'Postgres did not answer',
    remedy: CHECK_ADDRESS,
    passing: true,
  },
  {
    pattern: /CERT|^ERR_(TLS|SSL|OSSL)_|^UNABLE_TO_|^EPROTO$/,
    code: 'source_tls',
    summary: 'TLS with Postgres failed',
    remedy: 'Set "ca" to the authority that signed the server\'s certificate, and check the host name and sslmode.',
  },
];

/** The driver and PgBouncer give these no code of their own. */
const CODES_BY_MESSAGE: [RegExp, string][] = [
  [/^Connection terminated|not queryable$/, 'ECONNRESET'],
  [/^timeout expired$|^Query read timeout$/, 'ETIMEDOUT'],
  [/SSL connections?$|^SSL required$/, 'EPROTO'],
  [/^(SASL|password) authentication failed|^no such user/, '28P01'],
  [/^no such database/, '3D000'],
];

/** Names the cause of a failure of the driver or the server. Errors from elsewhere come back as they are. */
export function sourceError(error: unknown): Error {
  if (!(error instanceof Error)) return new Error(String(error));
  if (error instanceof IndexloomError) return error;
  // A host name with several addresses fails with one error for each.
  if (error instanceof AggregateError && error.errors[0]) return sourceError(error.errors[0]);
  if (error instanceof pg.DatabaseError && error.routine === 'check_enable_rls') {
    return new IndexloomError('row_security', `Row-level security may hide rows from the role: ${error.message}`, {
      remedy: 'Let the role bypass it (ALTER ROLE … BYPASSRLS). To index only what it sees, set "rowSecurity: apply".',
      cause: error,
    });
  }
  const code = CODES_BY_MESSAGE.find(([pattern]) => pattern.test(error.message))?.[1] ?? codeOf(error);
  const diagnosis = DIAGNOSES.find(({ pattern }) => pattern.test(code));
  if (diagnosis) {
    const Kind = diagnosis.passing ? PassingError : IndexloomError;
    return new Kind(diagnosis.code, `${diagnosis.summary}: ${error.message}`, {
      remedy: diagnosis.remedy,
      cause: error,
    });
  }
  if (!(error instanceof pg.DatabaseError)) return error;
  return new IndexloomError('source_query', `Postgres says: ${error.message}`, { remedy: error.hint, cause: error });
}

/** What the server said, whether or not `sourceError` has wrapped it. */
export function databaseError(error: unknown): pg.DatabaseError | undefined {
  if (error instanceof pg.DatabaseError) return error;
  return error instanceof IndexloomError ? databaseError(error.cause) : undefined;
}

/** The role lacks the right, or may only read. */
export function isForbidden(error: unknown): boolean {
  return ['42501', '25006'].includes(databaseError(error)?.code ?? '');
}

export function isTimeout(error: unknown): boolean {
  return databaseError(error)?.code === '57014';
}

/** Whether a value, and not the query or the server, is at fault. */
export function isDataError(error: unknown): boolean {
  // Classes 22 and 21 are bad values and subqueries with several rows; the rest are raised by functions and domains.
  return /^(22|21|P0|2F|38|39|23502|23514|54000)/.test(databaseError(error)?.code ?? '');
}

function codeOf(error: Error): string {
  return 'code' in error ? String(error.code) : '';
}
