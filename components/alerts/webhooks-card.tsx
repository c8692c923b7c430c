'use client';
import { xor } from 'es-toolkit';
import { BellRing, Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { RemoveButton } from '@/components/settings/remove-button';
import { ShownOnce } from '@/components/settings/shown-once';
import { Badge } from '@/components/ui/badge';
import { AddButton, Button, IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Checkbox, Switch } from '@/components/ui/checkbox';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { QueryList } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { toastError } from '@/components/ui/toast-error';
import type { Tone } from '@/components/ui/tone';
import {
  createWebhook,
  deleteWebhook,
  listWebhooks,
  testWebhook,
  updateWebhook,
  type DeliveryView,
  type WebhookView,
} from '@/lib/model/api/alerts';
import { countOf } from '@/lib/model/format';
import { ALERT_KINDS, ALERT_LABELS, DEFAULT_THRESHOLDS, type WebhookInput } from '@/lib/model/monitoring/alert';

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
      <QueryList query={query} empty={empty}>
        {(webhook) => <WebhookRow key={webhook.id} webhook={webhook} onEdit={() => setEditing({ webhook })} />}
      </QueryList>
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

const THRESHOLDS = [
  { key: 'lagSeconds', kind: 'lag', label: 'Lag threshold, in seconds' },
  { key: 'walMegabytes', kind: 'wal', label: 'Retained WAL threshold, in MB' },
] as const;

const BLANK: WebhookInput = { name: '', url: '', kinds: [...ALERT_KINDS], enabled: true, ...DEFAULT_THRESHOLDS };

interface WebhookDialogProps {
  /** Without it, a new one is added. */
  webhook?: WebhookView;
  onCreated(signingSecret: string): void;
  onClose(): void;
}

function WebhookDialog({ webhook, onCreated, onClose }: WebhookDialogProps): ReactNode {
  const { name, kinds, lagSeconds, walMegabytes, enabled } = webhook ?? BLANK;
  const [draft, setDraft] = useState<WebhookInput>({ name, url: '', kinds, lagSeconds, walMegabytes, enabled });
  const create = useApiMutation(createWebhook, { onSuccess: ({ signingSecret }) => onCreated(signingSecret) });
  const update = useApiMutation(updateWebhook);
  const change = (part: Partial<WebhookInput>): void => setDraft({ ...draft, ...part });

  function save(): Promise<unknown> {
    if (!webhook) return create.mutateAsync({ body: draft });
    return update.mutateAsync({ params: { id: webhook.id }, body: { ...draft, url: draft.url.trim() || undefined } });
  }

  return (
    <ConfirmDialog
      size="md"
      title={webhook ? `Change ${name}` : 'Add a webhook'}
      confirmLabel="Save webhook"
      onConfirm={save}
      onClose={onClose}
    >
      <FormField label="Name">
        <Input required value={draft.name} onChange={(event) => change({ name: event.target.value })} />
      </FormField>
      <FormField label="URL" hint="A Slack incoming webhook, or any address that takes JSON. It is stored encrypted.">
        <Input
          required={!webhook}
          autoComplete="off"
          className="font-mono"
          placeholder={
            webhook ? `Leave empty to keep the one at ${webhook.host}` : 'https://hooks.slack.com/services/…'
          }
          value={draft.url}
          onChange={(event) => change({ url: event.target.value })}
        />
      </FormField>
      <fieldset className="grid grid-cols-2 gap-x-3 gap-y-1.5 sm:grid-cols-3">
        <legend className="mb-1.5 text-xs font-medium">Alert on these, and on their recovery</legend>
        {ALERT_KINDS.map((kind) => (
          <Checkbox
            key={kind}
            label={ALERT_LABELS[kind]}
            checked={draft.kinds.includes(kind)}
            onChange={() => change({ kinds: xor(draft.kinds, [kind]) })}
          />
        ))}
        <p className="col-span-full text-xs text-muted">
          A mend is unexplained when the patrol corrects a document that no change in the source accounts for.
        </p>
      </fieldset>
      <div className="grid gap-4 sm:grid-cols-2">
        {THRESHOLDS.map(({ key, kind, label }) => (
          <FormField key={key} label={label}>
            <Input
              type="number"
              required
              min={1}
              disabled={!draft.kinds.includes(kind)}
              defaultValue={draft[key]}
              onChange={({ target }) => target.validity.valid && change({ [key]: target.valueAsNumber })}
            />
          </FormField>
        ))}
      </div>
      <Switch label="Send alerts" checked={draft.enabled} onChange={(next) => change({ enabled: next })} />
    </ConfirmDialog>
  );
}
