import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import { keyParts } from '@/lib/model/document';
import type { DriftKind } from '@/lib/model/run';
import { readFindings, type Finding } from '@/lib/store/monitoring/run-history';
import { getRun } from '@/lib/store/run-control';
import { requireRole, type Context } from '../context';

export async function listDrift(
  context: Context,
  runId: number,
  query: PageQuery & { kind?: DriftKind },
): Promise<Page<Omit<Finding, 'key'> & { key: string[] | null }>> {
  requireRole(context, 'editor');
  await getRun(context.store.db, runId);
  const findings = await readFindings(context.store.db, runId, query);
  const rows = findings.map((finding) => ({ ...finding, key: finding.key ? keyParts(finding.key) : null }));
  return toPage(rows, query.limit, (finding) => finding.id);
}
