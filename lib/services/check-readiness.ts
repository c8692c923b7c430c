import { and, eq } from 'drizzle-orm';
import { workerIsAlive } from '@/lib/store/runs/workers';
import { workers } from '@/lib/store/schema/runs';
import type { Store } from '@/lib/store/store';

export async function checkReadiness({ db }: Store): Promise<{ status: 'ok'; workers: number }> {
  return { status: 'ok', workers: await db.$count(workers, and(workerIsAlive, eq(workers.foreground, false))) };
}
