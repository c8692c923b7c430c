import { z } from 'zod';
import type { IndexView } from '../api/monitoring';
import type { LiveMeasures, RunView } from '../api/runs';
import type { Pipeline } from '../definition/pipeline';
import type { ErrorReport, Problem } from '../errors';
import type { Declined, TestRun, Verdict } from '../runs/release';
import { RUN_MODES, type RunMode } from '../runs/run';

/** What one click can do about a check. */
const fixSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('run'), mode: z.enum(RUN_MODES) }),
  z.object({ action: z.literal('rebuild'), index: z.string().optional() }),
  z.object({ action: z.enum(['open', 'resume', 'apply']), runId: z.number() }),
  z.object({ action: z.enum(['rejections', 'release', 'tests']) }),
]);
export type Fix = z.infer<typeof fixSchema>;

export const checkSchema = z.object({
  name: z.enum([
    'index',
    'runs',
    'worker',
    'mapping',
    'release',
    'search',
    'delivery',
    'lag',
    'wal',
    'rejections',
    'drift',
    'settings',
    'patrol',
    'schedules',
    'source',
  ]),
  /** `unknown` is neither good nor bad: nothing has measured it yet. */
  status: z.enum(['ok', 'unknown', 'warning', 'failing']),
  message: z.string(),
  remedy: z.string().optional(),
  sql: z.string().optional(),
  fix: fixSchema.optional(),
  at: z.iso
    .datetime()
    .optional()
    .describe('When this was observed, unless it is read from the records as they are now.'),
});
export type Check = z.infer<typeof checkSchema>;
/** What a check says. `healthChecks` gives it its name. */
export type Judgement = Omit<Check, 'name'>;

/** Worst first. */
export const HEALTHS = ['failing', 'attention', 'loading', 'unloaded', 'healthy'] as const;
export type Health = (typeof HEALTHS)[number];

export interface RunFacts extends Pick<
  RunView,
  'id' | 'mode' | 'status' | 'phase' | 'version' | 'options' | 'error' | 'unattended'
> {
  startedAt: Date | null;
  finishedAt: Date | null;
  /** For live sync: by its last sample, every change before this moment had been delivered. */
  deliveredUpTo: Date | null;
  targets: { entry: string; status: string; error: ErrorReport | null; drifted: number }[];
}

export interface IndexFacts extends Pick<
  IndexView,
  'name' | 'destination' | 'rebuildReason' | 'passReason' | 'unfollowed' | 'comparison' | 'progress' | 'settingsDrift'
> {
  entryNames: string[];
  /** The run that loaded it, and since when searches have reached it. */
  runId: number;
  currentAt: Date | null;
  warnings: Problem[];
  createdAt: Date;
  countedAt: Date | null;
  passOwedSince: Date | null;
  passedAt: Date | null;
  tests: TestRun | null;
  declined: Declined | null;
}

/** All that health is judged from. */
export interface HealthFacts {
  now: Date;
  /** Unfinished runs, and of each mode the last few that came to an outcome and the last that did all its work. */
  runs: RunFacts[];
  /** The indexes that searches reach. */
  indexes: IndexFacts[];
  held: { indexName: string; destination: string; version: number; verdict: Verdict | null }[];
  /** Entries whose indexes were not built from what the newest version says of them. */
  outdatedEntries: string[];
  version: number;
  /** The newest sample of the unfinished live run. */
  sample?: LiveMeasures & { at: Date };
  /** The last look at the pipeline's slot, by any process. */
  slot?: { measuredAt: Date | null; retainedBytes: number | null };
  /** Pending keys that no run is at work on. */
  undelivered: number;
  definition: Pipeline;
  rejections: number;
  schedules: { mode: RunMode; nextAt: Date }[];
}

export function liveRun({ runs }: HealthFacts): RunFacts | undefined {
  return runs.find((run) => run.mode === 'live' && !run.finishedAt);
}

export function isProblem({ status }: Judgement): boolean {
  return status === 'warning' || status === 'failing';
}

export function overallHealth(facts: HealthFacts, checks: Check[]): Health {
  if (checks.some((check) => check.status === 'failing')) return 'failing';
  if (checks.some(isProblem)) return 'attention';
  if (facts.indexes.length > 0) return 'healthy';
  return facts.runs.some((run) => !run.finishedAt) ? 'loading' : 'unloaded';
}
