import type { Destination } from '../destination';
import { IndexloomError } from '../errors';

/** Live sync forgets a pending key once its write returns, so a write that failed later would be lost. */
export function unconfirmedLive({ connection }: Destination): IndexloomError {
  const message = `"${connection}" has \`waitForTasks: false\`, and live sync needs each write confirmed.`;
  return new IndexloomError('unconfirmed_live', message, { remedy: 'Remove `waitForTasks`, or use full runs.' });
}
