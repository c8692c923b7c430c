'use client';
import { BellRing, Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { RemoveButton } from '@/components/settings/remove-button';
import { ShownOnce } from '@/components/settings/shown-once';
import { Badge } from '@/components/ui/badge';
import { AddButton, Button, IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { toastError } from '@/components/ui/toast-error';
import type { Tone } from '@/components/ui/tone';
import { deleteWebhook, listWebhooks, testWebhook, type DeliveryView, type WebhookView } from '@/lib/model/api/alerts';
import { countOf } from '@/lib/model/format';
import { ALERT_LABELS } from '@/lib/model/monitoring/alert';
import { WebhookDialog } from './webhook-dialog';

const DELIVERIES: Record<DeliveryView['status'], [label: string, tone: Tone]> = {
  pending: ['Sending', 'accent'],
  delivered: ['Delivered', 'success'],
  failed: ['Failed', 'danger'],
  superseded: ['Superseded', 'neutral'],
};

export function WebhooksCard(): ReactNode {
  const query = useApiQuery(listWebhooks, {}, { refetchInterval: 5000 });
  const [editing, setEditing] = useState<{ webhook?: WebhookView }>();
  const [secret, setSecret] = useState<string>();
  const add = (
    <AddButton size="md" onClick={() => setEditing({})}>
      Add a webhook
    </AddButton>
  );
  const empty = (
    <EmptyState icon={<BellRing />} title="Nobody is told when something goes wrong" action={add}>
      Add a webhook to hear of failures, rejected documents, drift, lag and retained WAL.
    </EmptyState>
  );
  return (
    <Card
      title="Webhooks"
      description="Each hears once of a problem in any pipeline, and once of its end."
      actions={query.data?.items[0] && add}
      flush
    >
      <QueryState query={query} empty={empty}>
        {({ items }) => (
          <ul className="divide-y">
            {items.map((webhook) => (
              <WebhookRow key={webhook.id} webhook={webhook} onEdit={() => setEditing({ webhook })} />
            ))}
          </ul>
        )}
      </QueryState>
      {editing && <WebhookDialog {...editing} onCreated={setSecret} onClose={() => setEditing(undefined)} />}
      {secret && !editing && (
        <ShownOnce
          title="Webhook added"
          label="signing secret"
          text={secret}
          expiresAt={null}
          onClose={() => setSecret(undefined)}
        >
          Your receiver can check each request with it, using any Standard Webhooks library. Slack needs none.
        </ShownOnce>
      )}
    </Card>
  );
}

function WebhookRow({ webhook, onEdit }: { webhook: WebhookView; onEdit(): void }): ReactNode {
  const { id, name, host, kinds, enabled, deliveries } = webhook;
  const test = useApiMutation(testWebhook, { onError: toastError });
  const remove = useApiMutation(deleteWebhook);
  return (
    <li className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-1">
        <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
          <p>
            <span className="mr-2 font-medium">{name}</span>
            <span className="font-mono text-xs text-muted">{host}</span>
          </p>
          <p className="text-xs text-muted">
            {enabled ? kinds.map((kind) => ALERT_LABELS[kind]).join(' · ') : 'Switched off'}
          </p>
        </div>
        <Button size="sm" loading={test.isPending} onClick={() => test.mutate({ params: { id } })}>
          Send a test
        </Button>
        <IconButton size="sm" label={`Change ${name}`} onClick={onEdit}>
          <Pencil />
        </IconButton>
        <RemoveButton verb="Delete" subject={name} onConfirm={() => remove.mutateAsync({ params: { id } })}>
          {host} gets no more alerts, and those that have not been delivered are dropped.
        </RemoveButton>
      </div>
      <ul aria-live="polite" className="divide-y rounded-md border bg-canvas text-xs empty:hidden">
        {deliveries.map(({ id, status, summary, error, attempts, createdAt }) => (
          <li key={id} className="flex flex-wrap items-baseline justify-between gap-x-3 gap-y-1 px-3 py-1.5">
            <Badge tone={DELIVERIES[status][1]}>
              {status === 'pending' && error ? 'Retrying' : DELIVERIES[status][0]}
            </Badge>
            <p className="min-w-0 flex-1 wrap-anywhere max-sm:order-last max-sm:basis-full">
              {summary}
              {error && (
                <span className="block text-danger">
                  {error} ({countOf(attempts, 'attempt')})
                </span>
              )}
            </p>
            <RelativeTime time={createdAt} className="text-muted" />
          </li>
        ))}
      </ul>
    </li>
  );
}
