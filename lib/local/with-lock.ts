import { lock } from 'proper-lockfile';

/** Runs `work` while no other process holds the lock on `folder`. A dead holder's lock lapses after 20 seconds. */
export async function withLock<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const unlock = await lock(folder, {
    lockfilePath: `${folder}/lock`,
    stale: 20_000,
    retries: { retries: 9_000, factor: 1, minTimeout: 100 },
  });
  try {
    return await work();
  } finally {
    await unlock();
  }
}
