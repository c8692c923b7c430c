import pg from 'pg';
import { PassingError } from '@/lib/model/errors';
import { sourceError } from '../connection/source-error';

/** Gives each statement's result, or the error that it earns. It takes one round trip when none fails. */
export async function tryStatements(
  client: pg.Client,
  statements: string[],
): Promise<(pg.QueryResult | pg.DatabaseError)[]> {
  if (statements.length === 0) return [];
  try {
    const script = ['savepoint trial', ...statements, 'release trial'].join(';\n');
    return ((await client.query(script)) as unknown as pg.QueryResult[]).slice(1, -1);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || sourceError(error) instanceof PassingError) throw error;
    await client.query('rollback to trial');
    if (statements.length === 1) return [error];
    const half = Math.ceil(statements.length / 2);
    return [
      ...(await tryStatements(client, statements.slice(0, half))),
      ...(await tryStatements(client, statements.slice(half))),
    ];
  }
}
