import type { ReactNode } from 'react';
import type { Destination } from '@/lib/model/definition/destination';
import type { Path } from '@/lib/model/errors';
import { CheckSetting, NumberSetting, TextSetting } from '../form/settings';

type OptionKey = Exclude<keyof Destination, 'connection' | 'indexPrefix' | 'schemaMode' | 'dataMode'>;

interface Option {
  label: string;
  hint?: string;
  /** A boolean makes a checkbox with that default. */
  control: 'number' | 'text' | boolean;
  placeholder?: string | number;
}

/** Typed by the schema's keys, so that a new option cannot be left without a control. */
const OPTIONS: Record<OptionKey, Option> = {
  adopt: {
    label: 'Adopt an existing index',
    hint: 'Lets a swap replace an index that this pipeline did not write.',
    control: false,
  },
  maxShrink: { label: 'Largest shrink', hint: 'In a swap or a pass, 0 to 1.', control: 'number' },
  batchSize: { label: 'Documents per batch', control: 'number' },
  maxBatchBytes: { label: 'Bytes per batch', control: 'number' },
  flushIntervalMs: { label: 'Flush after (ms)', control: 'number' },
  concurrency: { label: 'Requests at once', control: 'number' },
  maxRetries: { label: 'Retries', control: 'number' },
  requestTimeoutMs: { label: 'Request timeout (ms)', control: 'number' },
  shards: { label: 'Shards', control: 'number', placeholder: "server's own" },
  replicas: { label: 'Replicas', control: 'number', placeholder: "server's own" },
  refreshInterval: {
    label: 'Refresh interval',
    hint: 'Such as 30s; -1 for never.',
    control: 'text',
    placeholder: "server's own",
  },
  ingestPipeline: { label: 'Ingest pipeline', control: 'text', placeholder: 'none' },
  autoSubfields: {
    label: 'Add subfields',
    hint: 'Text also gets a keyword subfield, to sort and facet by.',
    control: true,
  },
  primaryKey: { label: 'Primary key', hint: 'A top-level field.', control: 'text', placeholder: 'derived' },
  gzip: { label: 'Compress requests', control: true },
  waitForTasks: {
    label: 'Wait for tasks',
    hint: 'Without it documents are accepted, not confirmed, which rules out swaps and live sync.',
    control: true,
  },
  taskTimeoutMs: { label: 'Task timeout (ms)', control: 'number', placeholder: '30 minutes' },
  allowCascade: {
    label: 'Allow deletes to cascade',
    hint: 'Deleting a document also deletes those that reference it, in collections outside this pipeline.',
    control: false,
  },
};

interface DestinationOptionsProps {
  path: Path;
  keys: string[];
  defaults?: Partial<Destination>;
}

export function DestinationOptions({ path, keys, defaults = {} }: DestinationOptionsProps): ReactNode {
  return Object.entries(OPTIONS)
    .filter(([key]) => keys.includes(key))
    .map(([key, { control, placeholder = defaults[key as OptionKey]?.toString(), ...words }]) => {
      const props = { ...words, path: [...path, key] };
      if (typeof control === 'boolean')
        return <CheckSetting key={key} {...props} fallback={control} className="order-last col-span-full" />;
      const Setting = control === 'number' ? NumberSetting : TextSetting;
      return <Setting key={key} {...props} placeholder={placeholder} />;
    });
}
