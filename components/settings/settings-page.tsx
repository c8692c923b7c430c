'use client';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { WebhooksCard } from '@/components/alerts/webhooks-card';
import { useActor } from '@/components/shell/use-actor';
import { Page } from '@/components/ui/page-frame';
import { Tabs } from '@/components/ui/tabs';
import { hasRole } from '@/lib/model/access';
import { AccountPanel } from './account-panel';
import { AuditCard } from './audit-card';
import { InvitationsCard } from './invitations-card';
import { KeysCard } from './keys-card';
import { UsersCard } from './users-card';

const TABS = [
  { value: 'account', label: 'Account', role: 'viewer', panels: [AccountPanel] },
  { value: 'users', label: 'Users', role: 'admin', panels: [UsersCard, InvitationsCard] },
  { value: 'keys', label: 'API keys', role: 'admin', panels: [KeysCard] },
  { value: 'alerts', label: 'Alerts', role: 'admin', panels: [WebhooksCard] },
  { value: 'audit', label: 'Audit log', role: 'admin', panels: [AuditCard] },
] as const;

export function SettingsPage(): ReactNode {
  const actor = useActor();
  const [wanted, setTab] = useQueryState('tab');
  const tabs = TABS.filter(({ role }) => hasRole(actor, role));
  const { value, panels } = tabs.find((tab) => tab.value === wanted) ?? TABS[0];
  return (
    <Page title="Settings">
      <Tabs
        aria-label="Settings"
        tabs={tabs}
        value={value}
        onChange={(tab) => void setTab(tab)}
        className="-mt-3"
        panelClassName="space-y-4 pt-4"
      >
        {panels.map((Panel, position) => (
          <Panel key={position} />
        ))}
      </Tabs>
    </Page>
  );
}
