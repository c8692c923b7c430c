import { IndexloomError } from '@/lib/model/errors';

const UNIQUE_VIOLATION = '23505';

/** For `.catch` on a write: the unique constraint decides, so that two writers cannot both take a name. */
export function refuseTakenName(kind: string, name: string): (error: unknown) => never {
  return (error) => {
    if ((error as { cause?: { code?: string } }).cause?.code !== UNIQUE_VIOLATION) throw error;
    throw new IndexloomError('name_taken', `There is already a ${kind} called "${name}".`, {
      remedy: 'Choose another name.',
    });
  };
}
