import { IndexloomError } from '@/lib/model/errors';

export const EXIT = { success: 0, failure: 1, usage: 2, incomplete: 3, held: 4 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

const USAGE_CODES = ['invalid_file', 'unreadable_file', 'invalid_usage', 'connection_conflict'];

export function exitStatusOf(error: unknown): ExitStatus {
  return error instanceof IndexloomError && USAGE_CODES.includes(error.code) ? EXIT.usage : EXIT.failure;
}
