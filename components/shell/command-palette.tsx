'use client';
import { Command } from 'cmdk';
import { Activity, Pencil, Plus, Search, Settings, Upload, Workflow } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { returnFocus } from '@/components/ui/return-focus';
import { listPipelineNames } from '@/lib/model/api/pipelines';
import { SECTIONS } from './sections';
import { THEME_CHOICES, useTheme } from './theme-choices';
import { useCan } from './use-actor';

const ADMIN_TABS = { users: 'Users', keys: 'API keys', alerts: 'Alerts', audit: 'Audit log' };

const GROUP =
  '[&_[cmdk-group-heading]]:px-2 [&_[cmdk-group-heading]]:py-1.5 [&_[cmdk-group-heading]]:text-xs [&_[cmdk-group-heading]]:text-muted';

export function CommandPalette({ onClose }: { onClose(): void }): ReactNode {
  const router = useRouter();
  const canEdit = useCan('editor');
  const isAdmin = useCan('admin');
  const { setTheme } = useTheme();
  const [search, setSearch] = useState('');
  const query = useApiQuery(listPipelineNames, {});
  const pipelines = query.data?.items ?? [];
  const runId = /^(?:run\s*)?#?(\d{1,15})$/i.exec(search.trim())?.[1];

  function item(label: string, icon: ReactNode, target: string | (() => void), keywords?: string[]): ReactNode {
    function choose(): void {
      onClose();
      if (typeof target === 'string') router.push(target);
      else target();
    }
    return (
      <Command.Item
        key={label}
        value={label}
        keywords={keywords}
        onSelect={choose}
        className="menu-item h-9 aria-selected:bg-hover [&_svg]:text-muted"
      >
        {icon}
        <span className="truncate">{label}</span>
      </Command.Item>
    );
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-scrim" />
        <Dialog.Content
          aria-describedby={undefined}
          onCloseAutoFocus={returnFocus}
          className="floating fixed inset-x-3 top-[14dvh] mx-auto max-w-xl rounded-xl"
        >
          <Dialog.Title className="sr-only">Command palette</Dialog.Title>
          <Command label="Go to" loop>
            <div className="flex items-center gap-2 border-b px-3.5">
              <Search className="size-4 text-muted" />
              <Command.Input
                value={search}
                onValueChange={setSearch}
                placeholder="A page, a pipeline or a run number"
                className="h-12 flex-1 text-[0.875rem] outline-none placeholder:text-muted"
              />
            </div>
            {query.error && <p className="px-4 pt-3 text-danger">Pipelines cannot be listed. {query.error.message}</p>}
            <Command.List className={`max-h-[min(26rem,60dvh)] overflow-y-auto p-1.5 ${GROUP}`}>
              <Command.Empty className="p-6 text-center text-muted">Nothing has that name.</Command.Empty>
              {runId && item(`Run #${runId}`, <Activity />, `/runs/${runId}`, [search])}
              <Command.Group heading="Go to">
                {SECTIONS.map(({ href, label, icon: Icon }) => item(label, <Icon />, href))}
                {isAdmin &&
                  search &&
                  Object.entries(ADMIN_TABS).map(([tab, label]) => item(label, <Settings />, `/settings?tab=${tab}`))}
              </Command.Group>
              {pipelines.length > 0 && (
                <Command.Group heading="Pipelines">
                  {pipelines.map(({ id, name }) => item(`Open ${name}`, <Workflow />, `/pipelines/${id}`))}
                  {canEdit &&
                    search &&
                    pipelines.map(({ id, name }) => item(`Edit ${name}`, <Pencil />, `/pipelines/${id}/edit`))}
                </Command.Group>
              )}
              <Command.Group heading="Actions">
                {canEdit && item('New pipeline', <Plus />, '/pipelines/new')}
                {canEdit && item('Import a pipeline', <Upload />, '/pipelines/import')}
                {THEME_CHOICES.map(({ theme, label, icon }) => item(label, icon, () => setTheme(theme)))}
              </Command.Group>
            </Command.List>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
