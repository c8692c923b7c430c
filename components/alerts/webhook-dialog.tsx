'use client';
import { xor } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { Checkbox, Switch } from '@/components/ui/checkbox';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { createWebhook, updateWebhook, type WebhookView } from '@/lib/model/api/alerts';
import { ALERT_KINDS, ALERT_LABELS, DEFAULT_THRESHOLDS, type WebhookInput } from '@/lib/model/monitoring/alert';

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

export function WebhookDialog({ webhook, onCreated, onClose }: WebhookDialogProps): ReactNode {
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
