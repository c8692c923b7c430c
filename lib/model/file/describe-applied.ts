import type { Applied } from '../api/files';

export function changesNothing({
  pipeline,
  connections,
  changes,
  liveRunId,
}: Omit<Applied, 'dryRun' | 'findings'>): boolean {
  return liveRunId === undefined && changes.length === 0 && matchesSaved({ pipeline, connections });
}

/** Those of the connections, then those of the pipeline. */
export function listChanges({ pipeline, connections, changes, liveRunId }: Applied): Applied['changes'] {
  const listed = connections.flatMap(({ name, action, keys, sharedWith }): Applied['changes'] => {
    if (action === 'create') return [{ change: 'added', text: `connection ${name}` }];
    const reach = sharedWith.length > 0 ? ` (also used by ${sharedWith.join(', ')})` : '';
    return action === 'update' ? [{ change: 'changed', text: `connection ${name}: ${keys.join(', ')}${reach}` }] : [];
  });
  if (pipeline.action === 'create') listed.push({ change: 'added', text: `pipeline ${pipeline.name}` });
  if (pipeline.action === 'update') {
    const extent = changes.length === 0 ? ', only in how it is written' : '';
    listed.push({
      change: 'changed',
      text: `existing pipeline ${pipeline.name}, from version ${pipeline.version - 1}${extent}`,
    });
  }
  const live = { change: 'changed' as const, text: `live sync moves to version ${pipeline.version}` };
  return [...listed, ...changes, ...(liveRunId === undefined ? [] : [live])];
}

export function describeRebuild({ pipeline, rebuilds, costs, liveRunId }: Applied): string {
  const names = rebuilds.join(', ');
  const tunes = liveRunId === undefined && costs.some(({ work }) => work === 'settings');
  if (rebuilds.length === 0)
    return `No rebuild is needed.${tunes ? ' A release run changes the settings in place.' : ''}`;
  if (pipeline.action === 'create') return `The first run builds ${names}.`;
  if (costs.some(({ work }) => work === 'pass') && !costs.some(({ work }) => work === 'rebuild'))
    return `${liveRunId === undefined ? 'A release run' : 'Live sync'} rebuilds ${names} only if a document changes.`;
  return liveRunId === undefined
    ? `A rebuild is needed: start a full run to rebuild ${names}.`
    : `A rebuild follows: live sync (run ${liveRunId}) rebuilds ${names}.`;
}

/** What the file may do only with consent. */
export function listConsequences({ connections }: Pick<Applied, 'connections'>): string[] {
  return connections.flatMap(({ consequences }) => consequences);
}

export function describeUnset({ unsetVariables }: Applied): string | undefined {
  if (unsetVariables.length === 0) return undefined;
  return `Not set here: ${unsetVariables.join(', ')}. Each process that runs the pipeline needs its variables.`;
}

/** Whether the newest version and its connections are already what the file says. Its schedules may differ. */
export function matchesSaved({ pipeline, connections }: Pick<Applied, 'pipeline' | 'connections'>): boolean {
  return [pipeline, ...connections].every(({ action }) => action === 'none');
}
