import type { Applied, ConnectionChange } from '../api/files';

export function changesNothing({ pipeline, connections }: Applied): boolean {
  return [pipeline, ...connections].every(({ action }) => action === 'none');
}

export function describeConnectionChange({ name, action, keys, sharedWith }: ConnectionChange): string {
  const reach = sharedWith.length > 0 ? ` (also used by ${sharedWith.join(', ')})` : '';
  return action === 'create' ? `connection ${name} added` : `connection ${name}: ${keys.join(', ')} changed${reach}`;
}

export function describeRebuild({ pipeline, rebuilds, liveRunId }: Applied): string {
  const names = rebuilds.join(', ');
  if (rebuilds.length === 0) return 'No rebuild is needed.';
  if (pipeline.action === 'create') return `The first run builds ${names}.`;
  return liveRunId === undefined
    ? `A rebuild is needed: start a full run to rebuild ${names}.`
    : `A rebuild follows: live sync (run ${liveRunId}) rebuilds ${names}.`;
}
