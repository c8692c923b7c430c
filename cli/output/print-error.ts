import { keyParts } from '@/lib/model/documents/document';
import { IndexloomError, toReport, type ErrorReport, type Problem } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { formatPath } from '@/lib/model/problem';
import { say } from './terminal';

export function printError(error: unknown, fileName?: string): void {
  printReport(toReport(error), fileName);
  const isDefect = !(error instanceof IndexloomError) && error instanceof Error;
  if (isDefect && process.env.INDEXLOOM_LOG_LEVEL === 'debug') console.error(error.stack?.replace(error.message, ''));
}

export function printReport({ message, remedy, sql, problems = [] }: ErrorReport, fileName?: string): void {
  if (problems.length === 0) return say('error', message, remedy, sql);
  printProblems(problems, fileName);
  if (problems.length > 1) console.error(`\n${countOf(problems.length, 'error')}`);
}

/** `FILE:LINE:` comes first, which editors and terminals turn into a link. */
export function printProblems(problems: Problem[], fileName?: string): void {
  for (const { severity, message, path, line, remedy, sql } of problems) {
    const place = line && (fileName ? `${fileName}:${line}: ` : `line ${line}: `);
    say(severity, `${place ?? ''}${message}`, path.length > 0 ? `at ${formatPath(path)}` : undefined, remedy, sql);
  }
}

export function printRejection({ key, reason }: { key: string; reason: string }, place?: string): void {
  const subject = key ? `Key ${keyParts(key).join(', ')}` : 'A row';
  say('warning', `${subject}${place ? ` of ${place}` : ''} is rejected: ${reason}`);
}
