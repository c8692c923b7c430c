'use client';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { useCan } from '@/components/shell/use-actor';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page-frame';
import { Tabs } from '@/components/ui/tabs';
import { IMPORT_TOOLS, type ImportNote, type ImportTool } from '@/lib/model/import/conversion';
import { ApplyPanel } from './apply-panel';
import { ConvertPanel, type ConvertDraft } from './convert-panel';

const TABS = [
  { value: 'file', label: 'Pipeline file' },
  { value: 'pgsync', label: 'From PGSync' },
  { value: 'flusso', label: 'From flusso' },
] as const;

export function ImportPage(): ReactNode {
  const [from, setFrom] = useQueryState('from', parseAsStringLiteral(['file', ...IMPORT_TOOLS]).withDefault('file'));
  const [draft, setDraft] = useState<{ text: string; notes: ImportNote[] }>({ text: '', notes: [] });
  const [entered, setEntered] = useState<Partial<Record<ImportTool, ConvertDraft>>>({});
  const canEdit = useCan('editor');
  return (
    <Page title="Import" breadcrumbs={[{ label: 'Pipelines', href: '/pipelines' }]}>
      {canEdit ? (
        <Tabs
          aria-label="What to import"
          value={from}
          onChange={(tab) => void setFrom(tab)}
          tabs={TABS}
          panelClassName="pt-4"
        >
          {from === 'file' ? (
            <ApplyPanel {...draft} onChange={(text, notes = draft.notes) => setDraft({ text, notes })} />
          ) : (
            <ConvertPanel
              key={from}
              tool={from}
              draft={entered[from]}
              onChange={(next) => setEntered({ ...entered, [from]: next })}
              onConverted={({ text, notes }) => {
                setDraft({ text, notes });
                void setFrom('file');
              }}
            />
          )}
        </Tabs>
      ) : (
        <Notice title="Importing needs the editor role.">Ask an admin to do it, or to change your role.</Notice>
      )}
    </Page>
  );
}
