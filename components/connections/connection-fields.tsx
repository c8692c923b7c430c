'use client';
import { groupBy } from 'es-toolkit';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { ConnectionView } from '@/lib/model/api/connections';
import type { SecretKey } from '@/lib/model/connections/secrets';
import { ConnectionField } from './connection-field';
import { FIELDS, type FieldSpec } from './connection-types';
import type { ConnectionDraft } from './use-connection-draft';

export function ConnectionFields({ draft, stored }: { draft: ConnectionDraft; stored?: ConnectionView }): ReactNode {
  const { type, values, kept, discardSecrets, change } = draft;
  const sections = groupBy<FieldSpec, string>(FIELDS[type], (spec) => spec.section ?? '');
  const saved = stored ? [...Object.keys(stored.settings), ...stored.secretKeys] : [];

  return Object.entries(sections).map(([section, specs]) => {
    const fields = (
      <div key={type} className="grid gap-3 sm:grid-cols-2">
        {specs.map(({ key, ...spec }) => (
          <div key={key} className={cn('min-w-0', !spec.half && 'sm:col-span-2')}>
            <ConnectionField
              spec={{ key, ...spec }}
              value={values[key]}
              onChange={(value) => change({ values: { ...values, [key]: value } })}
              onDiscardSecret={
                kept.includes(key) ? () => change({ discardSecrets: [...discardSecrets, key as SecretKey] }) : undefined
              }
            />
          </div>
        ))}
      </div>
    );
    if (!section) return fields;
    return (
      <details key={type + section} open={specs.some(({ key }) => saved.includes(key))} className="group">
        <summary className="flex w-fit cursor-pointer list-none items-center gap-1 rounded font-medium text-muted group-open:mb-3 hover:text-fg">
          <ChevronRight className="size-3.5 group-open:rotate-90" />
          {section}
        </summary>
        {fields}
      </details>
    );
  });
}
