'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { CopyBox } from '@/components/ui/copy-box';
import { Tabs } from '@/components/ui/tabs';
import type { Reply } from '@/lib/model/api/endpoint';
import type { describeIndex } from '@/lib/model/api/inspection';

const TABS = [
  { value: 'snippet', label: 'Client' },
  { value: 'types', label: 'Type' },
  { value: 'curl', label: 'curl' },
] as const;
const LABELS = { snippet: 'query', types: 'type', curl: 'curl command' };

export function UseIt({ usage, curl }: { usage: Reply<typeof describeIndex>; curl: string }): ReactNode {
  const [tab, setTab] = useQueryState('use', parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault('curl'));
  return (
    <Card title="Use it" description="The same search from your own code, and the type of what comes back." flush>
      <Tabs
        aria-label="Use it"
        tabs={TABS}
        value={tab}
        onChange={(next) => void setTab(next)}
        listClassName="px-4"
        panelClassName="p-4"
      >
        <CopyBox label={LABELS[tab]} text={{ ...usage, curl }[tab]} />
      </Tabs>
    </Card>
  );
}
