import { uniqBy } from 'es-toolkit';
import type { Reply } from '@/lib/model/api/endpoint';
import { listRejections, type RejectionView } from '@/lib/model/api/rejections';
import { getRollout } from '@/lib/model/api/releases';
import { getRun, listDrift, type RunDetail } from '@/lib/model/api/runs';
import { toKey } from '@/lib/model/documents/document';
import type { ErrorReport } from '@/lib/model/errors';
import type { ValidFile } from '@/lib/model/file/parse';
import { countOf, formatCount, formatDuration, shellQuote } from '@/lib/model/format';
import { COMPARING } from '@/lib/model/monitoring/run-modes';
import type { App } from '../app/app';
import { EXIT, type ExitStatus } from '../exit-status';
import { printRejection, printReport } from './print-error';
import { say, type Tone } from './terminal';

/** Of rejections and of drift. The dashboard has the rest. */
const LISTED = 100;
const PRINTED = 20;

/** The run as the API gives it, with its first rejections and findings, and why a release is held. */
type Outcome = RunDetail & { rejections: RejectionView[]; drift: Reply<typeof listDrift>['items']; held: string[] };

export async function readOutcome(app: App, runId: number): Promise<Outcome> {
  const run = await app.call(getRun, { params: { id: runId } });
  const params = { id: run.pipelineId };
  return {
    ...run,
    rejections: (await app.call(listRejections, { params, query: { runId, limit: LISTED } })).items,
    drift: (await app.call(listDrift, { params: run, query: { limit: LISTED } })).items,
    held: run.status === 'held' ? (await app.call(getRollout, { params })).reasons : [],
  };
}

export function statusOf({ status, mode, finishedAt }: Outcome): ExitStatus {
  if (status === 'rejections' || status === 'drift') return EXIT.incomplete;
  if (status === 'held') return EXIT.held;
  const endedAsMeant = status === 'succeeded' || status === 'stopped' || (mode === 'live' && !finishedAt);
  return endedAsMeant ? EXIT.success : EXIT.failure;
}

export function printOutcome(outcome: Outcome, file: ValidFile, path: string): void {
  const { targets, rejections, drift, counts } = outcome;
  for (const { key, reason, entry, destination } of rejections.slice(0, PRINTED)) {
    printRejection({ key: key.length > 0 ? toKey(key) : '', reason }, `${entry} in ${destination}`);
  }
  if (rejections.length > PRINTED) say('info', `The dashboard lists all ${formatCount(counts.rejected)} rejections.`);
  for (const { kind, documentId, entry, destination, differences } of drift.slice(0, PRINTED)) {
    const details = differences
      .slice(0, 5)
      .map(
        ({ path, source = 'nothing', indexed = 'nothing' }) =>
          `${path}: ${source} in the ${kind === 'settings' ? 'mapping' : 'source'}, ${indexed} in the index`,
      );
    const finding =
      kind === 'settings'
        ? `A setting of ${entry} in ${destination} has changed`
        : `Document ${documentId} of ${entry} in ${destination} is ${kind}`;
    say('warning', finding, ...details);
  }
  if (drift.length > PRINTED) say('info', "The run's page in the dashboard lists more of the drift.");

  for (const target of targets) say(toneOf(target), describeTarget(target, outcome));
  for (const reason of outcome.held) say('warning', reason);
  const errors = [...targets.map(({ error }) => error), outcome.error].filter((error) => error !== null);
  for (const error of uniqBy(errors, ({ message }) => message)) printReport(forCommandLine(error, file), path);
  console.error(`\n${verdictOf(outcome)}`);
}

type Target = Outcome['targets'][number];

function toneOf({ status, rejected, missing, stale, extra, settings }: Target): Tone {
  if (status === 'failed' || status === 'halted') return 'error';
  if (rejected + missing + stale + extra + settings > 0) return 'warning';
  return status === 'succeeded' ? 'ok' : 'info';
}

function describeTarget(target: Target, { mode }: Outcome): string {
  const { entry, destination, indexName, read, written, confirmed, status } = target;
  const compares = COMPARING.includes(mode);
  const others = (['missing', 'stale', 'extra', 'deleted', 'skipped', 'mended', 'rejected'] as const).filter(
    (count) => target[count] > 0,
  );
  const parts = [
    compares && `${countOf(read, 'document')} compared`,
    mode !== 'verify' && `${countOf(written, 'document')} ${confirmed ? 'written' : 'accepted, not confirmed'}`,
    ...others.map((count) => `${formatCount(target[count])} ${count}`),
    target.settings > 0 && `${countOf(target.settings, 'setting')} changed`,
    (status === 'failed' || status === 'halted') && status,
  ];
  return `${entry} in ${destination} (${indexName}): ${parts.filter(Boolean).join(', ')}`;
}

function forCommandLine(error: ErrorReport, { locate }: ValidFile): ErrorReport {
  if (error.code === 'shrink') return { ...error, remedy: 'If that is meant, run again with --allow-shrink.' };
  const isRooted = error.problems?.every(({ path }) => ['indexes', 'destinations'].includes(String(path[0])));
  return isRooted ? { ...error, problems: locate(error.problems ?? []) } : error;
}

function verdictOf({ id, mode, status, counts, startedAt, finishedAt, idleMs, pipelineName }: Outcome): string {
  const stop = `indexloom stop ${shellWord(pipelineName)}`;
  if (!finishedAt) {
    return mode === 'live'
      ? `Live sync is interrupted. Its replication slot stays, and the source keeps WAL for it until sync goes on.\nTo go on, run the same command. To release the slot: ${stop}`
      : `Run ${id} is interrupted. To go on from its checkpoints, run the same command. To cancel it: ${stop}`;
  }
  const time = formatDuration(Date.parse(finishedAt) - Date.parse(startedAt ?? finishedAt) - idleMs);
  if (status === 'rejections')
    return `Run ${id} finished in ${time}, with ${countOf(counts.rejected, 'rejected document')}.`;
  if (status === 'held')
    return `Run ${id} ended in ${time} with its release held back, so searches are answered as before.\nTo serve a held index all the same: indexloom promote ${shellWord(pipelineName)}`;
  if (status === 'drift') return `Run ${id} found drift in ${time}. To mend it, run again with --mode repair.`;
  return status === 'succeeded'
    ? `Run ${id} succeeded in ${time}.`
    : `Run ${id} ${status === 'failed' ? '' : 'was '}${status} after ${time}.`;
}

/** Quotes a name for a command that people will paste. */
function shellWord(text: string): string {
  const quoted = /^[\w./-]+$/.test(text) ? text : shellQuote(text);
  return text.startsWith('-') ? `-- ${quoted}` : quoted;
}
