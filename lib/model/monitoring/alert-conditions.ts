import { countOf } from '../format';
import type { AlertKind, WebhookInput } from './alert';
import { isProblem, liveRun, type Check, type HealthFacts, type Judgement } from './health';
import { healthChecks, START_A_WORKER } from './health-checks';
import { lagCheck, liveMeasures, walCheck } from './live-checks';

/** What is wrong, in words; or that all is well; or that it is too early to say, so nothing should be sent. */
export type Condition = { wrong: string } | 'well' | 'undecided';

export const RECOVERY_MESSAGES: Record<AlertKind, string> = {
  failure: 'Recovered: no failure is outstanding.',
  rejections: 'Recovered: no document is rejected any more.',
  drift: 'Recovered: the drift has been mended.',
  mends: 'Recovered: the last comparison found nothing unexplained.',
  release: 'Recovered: no release is held back.',
  lag: 'Recovered: lag is back under the threshold.',
  wal: 'Recovered: retained WAL is back under the threshold.',
};

/** A measure that hovers at its threshold must fall this far under it to recover, or it would alert every minute. */
const RECOVERY_SHARE = 0.8;

type Thresholds = Pick<WebhookInput, 'lagSeconds' | 'walMegabytes'>;

export function alertConditions(facts: HealthFacts, thresholds: Thresholds): Record<AlertKind, Condition> {
  const checks = healthChecks(facts);
  const { lagMs, retainedWalBytes } = liveMeasures(facts);
  const live = liveRun(facts);
  // A run that is trying again has not recovered yet.
  const trying = facts.runs.some((run) => !run.finishedAt && (run.status !== 'running' || run.phase !== 'following'));
  const failure =
    checks.find((check) => check.status === 'failing') ?? checks.find((check) => check.remedy === START_A_WORKER);

  const mended = facts.indexes.find(({ comparison }) => comparison?.unexplained);

  function named(...names: Check['name'][]): Condition {
    const problem = checks.find((check) => names.includes(check.name) && isProblem(check));
    return problem ? { wrong: problem.message } : 'well';
  }

  function measured(
    value: number | null,
    limit: number,
    judge: (value: number, limit: number) => Judgement,
  ): Condition {
    if (value === null) return live ? 'undecided' : 'well';
    const check = judge(value, limit);
    if (isProblem(check)) return { wrong: check.message };
    return isProblem(judge(value, limit * RECOVERY_SHARE)) ? 'undecided' : 'well';
  }

  return {
    failure: failure ? { wrong: failure.message } : trying ? 'undecided' : 'well',
    rejections: named('rejections'),
    drift: named('drift', 'settings'),
    mends: mended
      ? {
          wrong: `The patrol mended ${countOf(mended.comparison!.differed, 'document')} in ${mended.name} that no change in the source explains. Something else may be writing to it.`,
        }
      : 'well',
    release: named('release'),
    lag: measured(facts.indexes.length > 0 ? lagMs : null, thresholds.lagSeconds, lagCheck),
    wal: measured(retainedWalBytes, thresholds.walMegabytes, walCheck),
  };
}
