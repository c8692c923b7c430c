import { readWorkers, type Worker } from '@/lib/store/monitoring/workers';
import { requireRole, type Context } from '../context';

export async function listWorkers(context: Context): Promise<Worker[]> {
  requireRole(context, 'viewer');
  return readWorkers(context.store.db);
}
