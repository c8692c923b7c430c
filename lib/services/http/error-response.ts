import { DrizzleQueryError } from 'drizzle-orm';
import { IndexloomError, PassingError, toReport, type ErrorReport } from '@/lib/model/errors';
import { isStoreOutage } from '@/lib/store/store';
import { webLog } from './web-log';

/** The first match wins. Any other code is a request that was understood and cannot be done: 422. */
const STATUSES: [code: RegExp, status: number][] = [
  [/^invalid_request$/, 400],
  [/^(not_signed_in|wrong_credentials)$/, 401],
  [/^(forbidden|cross_site)$/, 403],
  [/^not_found$/, 404],
  [/(^|_)(conflict|taken|in_use)$/, 409],
  [/^body_too_large$/, 413],
  [/^unknown_host$/, 421],
  [/^too_many_attempts$/, 429],
  [/^(internal|not_configured)$/, 500],
  [/^store_unavailable$/, 503],
];

/** A NUL character in text, and a number beyond its column. */
const UNSTORABLE = /^(22021|22P05|22003)$/;

/** What the caller may be told. Anything unexpected goes to the log. */
export function reportOf(error: unknown): ErrorReport {
  if (error instanceof IndexloomError) return error.report;
  // A failed query's own message and stack quote its parameters.
  const { code = '', stack } = Object(
    error instanceof DrizzleQueryError ? error.cause : error,
  ) as NodeJS.ErrnoException;
  if (UNSTORABLE.test(code)) {
    return { code: 'invalid_request', message: 'The request holds a NUL character, or a number that is too large.' };
  }
  webLog.error({ stack }, toReport(error).message);
  return isStoreOutage(error)
    ? { code: 'store_unavailable', message: 'Indexloom cannot reach its own database.', remedy: 'Check that it is up.' }
    : {
        code: 'internal',
        message: 'Something went wrong in Indexloom.',
        remedy: "The web process's log has the cause.",
      };
}

export function errorResponse(error: unknown): Response {
  const report = reportOf(error);
  const status = STATUSES.find(([code]) => code.test(report.code))?.[1] ?? (error instanceof PassingError ? 502 : 422);
  return Response.json(report, { status, headers: status === 401 ? { 'www-authenticate': 'Bearer' } : {} });
}
