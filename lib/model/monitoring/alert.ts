import { z } from 'zod';
import { label } from '../definition/primitives';

export const ALERT_KINDS = ['failure', 'rejections', 'drift', 'mends', 'release', 'lag', 'wal'] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

export const ALERT_LABELS: Record<AlertKind, string> = {
  failure: 'Failure',
  rejections: 'Rejected documents',
  drift: 'Drift',
  mends: 'Unexplained mends',
  release: 'Held release',
  lag: 'Lag',
  wal: 'Retained WAL',
};

/** Where health starts to warn, and what a new webhook starts with. */
export const DEFAULT_THRESHOLDS = { lagSeconds: 60, walMegabytes: 1024 };

export const MAX_WEBHOOKS = 20;

const webhookUrl = z
  .string()
  .trim()
  .max(2000)
  .pipe(z.url({ protocol: /^https?$/, error: 'Not an http or https URL', abort: true }))
  .refine((url) => !new URL(url).username && !new URL(url).password, 'A webhook URL cannot hold a user or password');

export const webhookInputSchema = z.strictObject({
  name: label,
  url: webhookUrl,
  kinds: z
    .array(z.enum(ALERT_KINDS))
    .min(1, 'Choose at least one kind of alert')
    .max(ALERT_KINDS.length)
    .default([...ALERT_KINDS]),
  lagSeconds: z.int32().positive().default(DEFAULT_THRESHOLDS.lagSeconds),
  walMegabytes: z.int32().positive().default(DEFAULT_THRESHOLDS.walMegabytes),
  enabled: z.boolean().default(true),
});
export type WebhookInput = z.infer<typeof webhookInputSchema>;

export interface Alert {
  event: 'firing' | 'recovered' | 'test';
  kind?: AlertKind;
  pipeline?: { id: string; name: string };
  message: string;
  url?: string;
  at: string;
}

/** The request's body. Slack and its imitators show `text`, and ignore the rest. */
export function alertBody(alert: Alert): string {
  const heading = { firing: '🔴', recovered: '✅', test: '🔔' }[alert.event];
  const words = [heading, alert.pipeline && `${alert.pipeline.name}:`, alert.message].filter(Boolean).join(' ');
  // Slack reads <…> as a link or a mention, so a name or an error could otherwise ping a whole channel.
  const text = words.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return JSON.stringify({ text: alert.url ? `${text} <${alert.url}|Open>` : text, ...alert });
}
