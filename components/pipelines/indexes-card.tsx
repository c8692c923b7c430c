'use client';
import { useState, type ReactNode } from 'react';
import { useRebuild } from '@/components/runs/use-start-run';
import { useCan } from '@/components/shell/use-actor';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { RelativeTime } from '@/components/ui/relative-time';
import type { IndexView } from '@/lib/model/api/monitoring';

export function IndexesCard({ pipelineId, indexes }: { pipelineId: string; indexes: IndexView[] }): ReactNode {
  const canEdit = useCan('editor');
  const rebuild = useRebuild();
  const [chosen, setChosen] = useState<IndexView>();
  if (indexes.length === 0) return null;
  return (
    <Card title="Indexes" flush>
      <ul className="divide-y">
        {indexes.map((index, position) => (
          <li key={position} className="flex items-center gap-3 px-4 py-2.5">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p className="font-mono text-xs/5 font-medium">{index.name}</p>
              <p className="text-xs text-muted">
                {index.destination} · version {index.version}
                {index.builtAt && (
                  <>
                    {' · built '}
                    <RelativeTime time={index.builtAt} />
                  </>
                )}
              </p>
            </div>
            {index.rebuildReason !== null && <Badge tone="warning">Rebuild owed</Badge>}
            {canEdit && (
              <Button
                size="sm"
                aria-label={`Rebuild ${index.name} in ${index.destination}`}
                onClick={() => setChosen(index)}
              >
                Rebuild
              </Button>
            )}
          </li>
        ))}
      </ul>
      {chosen && (
        <ConfirmDialog
          title={`Rebuild ${chosen.name}?`}
          confirmLabel="Rebuild this index"
          onClose={() => setChosen(undefined)}
          onConfirm={() => rebuild.mutate({ pipelineId, index: chosen.entries[0]?.name })}
        >
          <p>
            Every document of {chosen.entries.map((entry) => entry.name).join(' and ')} is built again, for each
            destination. Under the default <code className="font-mono text-xs">swap</code>, searches use the present
            index until the new one is complete.
          </p>
        </ConfirmDialog>
      )}
    </Card>
  );
}
