'use client';

import { pick } from 'es-toolkit';
import { Trash2, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation } from '@/components/api/hooks';
import { Button, IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { QueryError } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { discardRelease, rollBack, type IndexReleases } from '@/lib/model/api/releases';
import { useReleases } from './use-releases';

/** One way back: a previous index, or the settings before the last change in place. */
interface Way extends IndexReleases {
  to: number;
  kept: IndexReleases['previous'];
}

export function RollbackCard({ pipelineId }: { pipelineId: string }): ReactNode {
  const releases = useReleases(pipelineId);
  const items = releases.data?.items ?? [];
  const ways = items.flatMap((one): Way[] => [
    ...(one.tunedFrom ? [{ ...one, to: one.tunedFrom, kept: null }] : []),
    ...(one.previous ? [{ ...one, to: one.previous.version, kept: one.previous }] : []),
  ]);
  const [asking, setAsking] = useState<{ action: 'back' | 'drop'; way: Way }>();
  const back = useApiMutation(rollBack, {
    onSuccess: (_, { body }) => void toast.success(`Rolling back to version ${body.version}`),
  });
  const drop = useApiMutation(discardRelease);
  if (ways.length === 0 && !releases.error) return null;
  const params = { id: pipelineId };

  return (
    <Card title="Roll back" flush>
      <QueryError query={releases} />
      <ul className="divide-y">
        {ways.map((way) => {
          const { index, destination, to, kept } = way;
          return (
            <li key={`${index} ${destination} ${to}`} className="space-y-2 px-4 py-2.5">
              <div className="flex items-center gap-3">
                <div className="min-w-0 flex-1 wrap-anywhere">
                  <p>
                    {kept ? 'Version' : 'The settings of version'} {to} of{' '}
                    <span className="font-mono text-xs">{index}</span>
                  </p>
                  <p className="text-xs text-muted">
                    {destination}
                    {kept && (
                      <>
                        {kept.following ? ' · kept fresh' : ' · brought up to date first'} · goes{' '}
                        <RelativeTime time={kept.keepUntil} long />
                      </>
                    )}
                  </p>
                </div>
                {kept && (
                  <IconButton
                    label={`Drop version ${to} of ${index} in ${destination}`}
                    size="sm"
                    onClick={() => setAsking({ action: 'drop', way })}
                  >
                    <Trash2 />
                  </IconButton>
                )}
                <Button size="sm" loading={kept?.requested} onClick={() => setAsking({ action: 'back', way })}>
                  <Undo2 /> Roll back
                </Button>
              </div>
              {kept && kept.removedFields.length > 0 && (
                <p className="text-xs wrap-anywhere text-muted">
                  It still holds <span className="font-mono">{kept.removedFields.slice(0, 8).join(', ')}</span>, which
                  the version that serves has removed.{' '}
                  <button type="button" className="link underline" onClick={() => setAsking({ action: 'drop', way })}>
                    Drop it now
                  </button>
                </p>
              )}
            </li>
          );
        })}
      </ul>
      {asking?.action === 'back' && (
        <ConfirmDialog
          title={`Roll back to version ${asking.way.to}?`}
          confirmLabel="Roll back"
          onClose={() => setAsking(undefined)}
          onConfirm={() => back.mutateAsync({ params, body: { index: asking.way.entries[0], version: asking.way.to } })}
        >
          <p>
            The release is taken back for {asking.way.entries.join(' and ')}, in every destination that it reached, with
            no rebuild. What it replaced is saved as a new version, so that the next run keeps it.
          </p>
        </ConfirmDialog>
      )}
      {asking?.action === 'drop' && (
        <ConfirmDialog
          title="Drop the previous index?"
          confirmLabel="Drop it"
          danger
          onClose={() => setAsking(undefined)}
          onConfirm={() =>
            drop.mutateAsync({
              params,
              body: { ...pick(asking.way, ['index', 'destination']), version: asking.way.to, kind: 'previous' },
            })
          }
        >
          <p className="wrap-anywhere">
            Version {asking.way.to} of {asking.way.index} is deleted from {asking.way.destination}. Searches are not
            affected, but going back to that version will take a rebuild.
          </p>
        </ConfirmDialog>
      )}
    </Card>
  );
}
