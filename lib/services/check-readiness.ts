import { and, eq } from 'drizzle-orm';
import { workers } from '@/lib/store/schema/runs';
import type { Store } from '@/lib/store/store';
import { workerIsAlive } from '@/lib/store/worker-presence';

export async function checkReadiness({ db }: Store): Promise<{ status: 'ok'; workers: number }> {
  return { status: 'ok', workers: await db.$count(workers, and(workerIsAlive, eq(workers.foreground, false))) };
}
