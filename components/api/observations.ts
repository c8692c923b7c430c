import type { Endpoint } from '@/lib/model/api/endpoint';
import { getPreflight, searchIndex, traceKey } from '@/lib/model/api/inspection';
import { getPipelineStatus, listPipelines, listSamples, listTimeline, listWorkers } from '@/lib/model/api/monitoring';
import { listRejectionGroups } from '@/lib/model/api/rejections';
import { getRun, listRuns } from '@/lib/model/api/runs';
import { listSchedules } from '@/lib/model/api/schedules';

/**
 * The endpoints that say how things stand now. An old answer of theirs would be a false claim, so none is shown once
 * a refresh has failed, or on coming back to a screen. Other answers stay, since a form may be built on them.
 */
export const OBSERVATIONS: ReadonlySet<Endpoint> = new Set<Endpoint>([
  ...[getPipelineStatus, listPipelines, listWorkers, listSamples, listTimeline],
  ...[getRun, listRuns, listRejectionGroups, listSchedules],
  ...[getPreflight, searchIndex, traceKey],
]);
