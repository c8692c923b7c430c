import { hasRole } from '@/lib/model/access';
import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import type { RejectionFilter } from '@/lib/model/api/rejections';
import { keyParts } from '@/lib/model/documents/document';
import {
  readRejectionGroups,
  readRejections,
  type StoredGroup,
  type StoredRejection,
} from '@/lib/store/monitoring/rejection-inbox';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import { requireRole, type Context } from '../context';

export type ListedRejection = Omit<StoredRejection, 'key'> & { key: string[] };

export function withKeyParts(rejection: StoredRejection): ListedRejection {
  return { ...rejection, key: rejection.key === '' ? [] : keyParts(rejection.key) };
}

export async function listRejections(
  context: Context,
  pipelineId: string,
  query: RejectionFilter & PageQuery,
): Promise<Page<ListedRejection>> {
  requireRole(context, 'editor');
  await getPipeline(context.store.db, pipelineId);
  const rows = await readRejections(context.store.db, pipelineId, query);
  return toPage(rows.map(withKeyParts), query.limit, (rejection) => rejection.id);
}

export async function listRejectionGroups(
  context: Context,
  pipelineId: string,
  filter: RejectionFilter,
): Promise<StoredGroup[]> {
  requireRole(context, 'viewer');
  await getPipeline(context.store.db, pipelineId);
  const groups = await readRejectionGroups(context.store.db, pipelineId, filter);
  // The path of a field can end in a key that came from a row, as under `keyBy` or inside JSON.
  const withoutRowData = (group: StoredGroup): StoredGroup => ({
    ...group,
    reason: null,
    field: group.field?.split('.')[0] ?? null,
  });
  return hasRole(context.actor, 'editor') ? groups : groups.map(withoutRowData);
}
