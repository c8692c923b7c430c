import type { z } from 'zod';
import type { Path, Problem } from '../errors';
import { errorAt } from '../problem';
import { nearest } from './nearest';

const UNQUOTE = 'Write it without quotes.';

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a mapping',
  record: 'a mapping',
};

/** Free text is never quoted, since it may be a secret. */
export function describeIssue(issue: z.core.$ZodIssue, data: unknown, path: Path): Problem {
  const subject = subjectOf(path);
  switch (issue.code) {
    case 'invalid_type':
      return wrongType([issue.expected], data, path);
    case 'invalid_value':
      return wrongChoice(issue.values, data, path);
    case 'too_small': {
      if (issue.origin !== 'number' && issue.minimum === 1) {
        return errorAt(path, 'too_small', `${subject} cannot be empty`);
      }
      const bound = `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
      return errorAt(path, 'too_small', `${subject} must ${measure(issue.origin, bound)}`);
    }
    case 'too_big': {
      const bound = `${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`;
      return errorAt(path, 'too_big', `${subject} must ${measure(issue.origin, bound)}`);
    }
    default:
      return errorAt(path, 'invalid_value', issue.message);
  }
}

export function wrongType(expected: string[], data: unknown, path: Path): Problem {
  const wanted = [...new Set(expected.map((type) => TYPE_WORDS[type] ?? type))].join(', or ');
  if (data === null || data === undefined) {
    return errorAt(path, 'wrong_type', `${subjectOf(path)} has no value; it must be ${wanted}`);
  }
  const isQuotedNumber =
    typeof data === 'string' && /^-?([1-9]\d{0,8}|0)(\.\d{1,6})?$/.test(data) && wanted.includes('number');
  const needsQuotes = expected.includes('string') && typeof data !== 'object';
  const remedy = needsQuotes ? 'Put it in quotes.' : isQuotedNumber ? UNQUOTE : undefined;
  return errorAt(path, 'wrong_type', `${subjectOf(path)} must be ${wanted}, not ${kindOfValue(data)}`, remedy);
}

export function wrongChoice(choices: readonly unknown[], data: unknown, path: Path): Problem {
  const words = choices.map(String);
  const match = typeof data === 'string' ? nearest(data, words) : undefined;
  const allowed = `${words.length > 1 ? 'one of ' : ''}${words.join(', ')}`;
  const given = typeof data === 'string' && /^[\w -]{1,30}$/.test(data) ? `cannot be "${data}": it ` : '';
  const remedy = match && match.word === data ? UNQUOTE : match?.close ? `Did you mean "${match.word}"?` : undefined;
  return errorAt(path, 'invalid_choice', `${subjectOf(path)} ${given}must be ${allowed}`, remedy);
}

function subjectOf(path: Path): string {
  const [last, parent] = [path.at(-1), path.at(-2)];
  if (typeof last === 'string') return `"${last}"`;
  if (last === undefined) return 'The top level';
  return typeof parent === 'string' ? `Item ${last + 1} of "${parent}"` : `Item ${last + 1}`;
}

function measure(origin: string, bound: string): string {
  if (origin === 'string') return `have ${bound} characters`;
  return origin === 'array' ? `have ${bound} items` : `be ${bound}`;
}

function kindOfValue(data: unknown): string {
  if (typeof data === 'boolean' || (typeof data === 'number' && !Number.isFinite(data))) return String(data);
  if (typeof data === 'number' && !Number.isInteger(data)) return 'a fraction';
  return TYPE_WORDS[Array.isArray(data) ? 'array' : typeof data] ?? typeof data;
}
