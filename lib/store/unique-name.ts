import { IndexloomError } from '@/lib/model/errors';

const UNIQUE_VIOLATION = '23505';

export function isUniqueViolation(error: unknown): boolean {
  return (error as { cause?: { code?: string } }).cause?.code === UNIQUE_VIOLATION;
}

/** For `.catch` on a write: the unique constraint decides, so that two writers cannot both take a name. */
export function refuseTakenName(kind: string, name: string): (error: unknown) => never {
  return (error) => {
    if (!isUniqueViolation(error)) throw error;
    throw new IndexloomError('name_taken', `There is already a ${kind} called "${name}".`, {
      remedy: 'Choose another name.',
    });
  };
}
