import { hasRole, type Role } from '@/lib/model/access';
import { listConnections } from '@/lib/model/api/connections';
import { listPipelines } from '@/lib/model/api/monitoring';
import { operations } from '@/lib/model/api/openapi';
import { listRuns } from '@/lib/model/api/runs';
import type { TestApi } from './test-api';

export interface Reading {
  route: string;
  status: number;
  text: string;
}

/** Calls every GET route that a role may, for every connection, pipeline and run. */
export async function readEverything(api: TestApi, role: Role, { except = /^$/ } = {}): Promise<Reading[]> {
  const owners: Record<string, { items: { id: string | number }[] }> = {
    connections: await api.admin.call(listConnections),
    pipelines: await api.admin.call(listPipelines),
    runs: await api.admin.call(listRuns),
  };
  const readings: Reading[] = [];
  for (const operation of operations()) {
    const { method, path, params } = operation;
    if (method !== 'GET' || operation.status === 303 || except.test(path)) continue;
    if (operation.role !== 'public' && !hasRole({ role }, operation.role)) continue;
    const owner = params ? owners[path.split('/')[1]!] : { items: [{ id: '' }] };
    if (!owner) throw new Error(`No ids are known for ${path}`);
    for (const { id } of owner.items) {
      const response = await api[role].send(operation, {
        params: { id, version: 1 },
        query: { schema: 'public', table: 'books' },
      });
      readings.push({ route: path, status: response.status, text: await response.text() });
    }
  }
  return readings;
}
