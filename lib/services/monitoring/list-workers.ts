import { readWorkers, type Worker } from '@/lib/store/runs/workers';
import { requireRole, type Context } from '../context';

export async function listWorkers(context: Context): Promise<Worker[]> {
  requireRole(context, 'viewer');
  return readWorkers(context.store.db);
}
