import type { Position } from '@/lib/store/generations/streams';
import type { ChangeBatch } from './changes';
import type { LogMessage } from './pgoutput';

/**
 * How far the log has been captured, and whether it is still the same log.
 *
 * A slot can be behind our record for two reasons. After a crash the server has only forgotten how far we were, and
 * sends the same commits again. After a restore those commits are gone. The last commit that we captured tells which.
 */
export class History {
  readonly position: Position;
  /** False until that commit has come again. */
  proven: boolean;

  constructor({ acknowledged, lastCommitPosition, lastCommitTime }: Position, confirmed: bigint) {
    this.position = { acknowledged: acknowledged ?? confirmed, lastCommitPosition, lastCommitTime };
    this.proven = confirmed >= (lastCommitPosition ?? 0n);
  }

  agreesWith(message: LogMessage): boolean {
    const { lastCommitPosition, lastCommitTime } = this.position;
    if (this.proven || !('position' in message) || message.position < lastCommitPosition!) return true;
    this.proven =
      message.type === 'commit' && message.position === lastCommitPosition && message.time === lastCommitTime;
    return this.proven;
  }

  /** Call once the batch is stored. */
  advance({ position = 0n, lastCommit }: Pick<ChangeBatch, 'position' | 'lastCommit'>): void {
    if (position > this.position.acknowledged!) this.position.acknowledged = position;
    if (!lastCommit || lastCommit.position <= (this.position.lastCommitPosition ?? 0n)) return;
    this.position.lastCommitPosition = lastCommit.position;
    this.position.lastCommitTime = lastCommit.time;
  }
}
