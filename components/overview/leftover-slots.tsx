'use client';

import type { ReactNode } from 'react';
import { forgetLeftoverSlot, listLeftoverSlots, type LeftoverSlotView } from '@/lib/model/api/monitoring';
import { formatBytes } from '@/lib/model/format';
import { useApiMutation, useApiQuery } from '../api/hooks';
import { useCan } from '../shell/use-actor';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/confirm-dialog';
import { CopyBox } from '../ui/copy-box';
import { Notice } from '../ui/notice';

/** Slots that hold WAL in a source for no pipeline. Each stands here until it is dropped or forgotten. */
export function LeftoverSlots(): ReactNode {
  const query = useApiQuery(listLeftoverSlots, {}, { refetchInterval: 10_000 });
  const retry = (
    <Button size="sm" onClick={() => void query.refetch()}>
      Try again
    </Button>
  );
  if (query.error) {
    return (
      <Notice tone="warning" title="Whether any replication slot is left over could not be read." actions={retry}>
        <p>{query.error.message}</p>
      </Notice>
    );
  }
  return query.data?.items.map((leftover) => <LeftoverNotice key={leftover.id} leftover={leftover} />);
}

function LeftoverNotice({ leftover }: { leftover: LeftoverSlotView }): ReactNode {
  const { id, slot, pipelineName, address, shared, obstacle, retainedBytes, sql } = leftover;
  const canEdit = useCan('editor');
  const forget = useApiMutation(forgetLeftoverSlot);
  const held = retainedBytes === null ? 'WAL' : `${formatBytes(retainedBytes)} of WAL`;
  const forgetButton = canEdit && (
    <ConfirmDialog
      trigger={<Button size="sm">Forget it</Button>}
      title="Forget this slot?"
      confirmLabel="Forget the slot"
      danger
      onConfirm={() => forget.mutateAsync({ params: { id } })}
    >
      <p className="wrap-anywhere">
        Indexloom stops trying to drop {slot}. If its server is still running, it keeps WAL there until you drop it.
      </p>
    </ConfirmDialog>
  );
  return (
    <Notice
      tone="warning"
      title={`A replication slot of ${pipelineName} still holds ${held} in ${address ?? 'its source'}.`}
      actions={forgetButton}
    >
      <p>
        {obstacle
          ? `Indexloom keeps trying to drop it. ${obstacle}`
          : shared
            ? 'Another install may own it, so it is dropped once it has gone unread for ten minutes.'
            : 'It is dropped as soon as its last reader has gone.'}
      </p>
      <CopyBox label="SQL" text={sql} />
    </Notice>
  );
}
