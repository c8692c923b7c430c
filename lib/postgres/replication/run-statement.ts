import type { Client } from 'pg';
import { limitSilence } from '../connection/socket';
import { sourceError } from '../connection/source-error';
import type { Source } from '../source';

/** The application's queries line up behind a statement that waits for a lock, so it must give up soon. */
const LOCK_TIMEOUT_MS = 2000;
const SILENCE_MS = 60_000;

/** The only way in which anything is changed in a source. With `rollback` it just finds out whether it could be. */
export async function runStatement(
  source: Source,
  statement: string,
  end: 'commit' | 'rollback' = 'commit',
): Promise<void> {
  const client: Client = await source.connect();
  limitSilence(client, SILENCE_MS);
  try {
    await client.query(`begin; set local lock_timeout = ${LOCK_TIMEOUT_MS}; ${statement} ${end}`);
  } catch (error) {
    throw sourceError(error);
  } finally {
    await client.end();
  }
}
