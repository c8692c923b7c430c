'use client';
import { partition } from 'es-toolkit';
import { Database, Search } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { useCan } from '@/components/shell/use-actor';
import { AddButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { actionsColumn, Table, type Column } from '@/components/ui/table';
import { listConnections, type ConnectionView } from '@/lib/model/api/connections';
import { ConnectionActions } from './connection-actions';
import { ConnectionDialog } from './connection-dialog';
import { addressInWords, CONNECTION_TYPES, typeLabel } from './connection-types';

const GROUPS = [
  {
    title: 'Sources',
    noun: 'source',
    type: 'postgres',
    icon: <Database />,
    purpose: 'The PostgreSQL databases that pipelines read.',
  },
  {
    title: 'Destinations',
    noun: 'destination',
    type: 'meilisearch',
    icon: <Search />,
    purpose: 'The search engines that pipelines write to.',
  },
] as const;

const isAddressKey = (key: string): boolean => ['url', 'host', 'hosts'].includes(key);

function UsedBy({ usedBy }: ConnectionView): ReactNode {
  if (usedBy.length === 0) return <span className="text-muted">No pipeline</span>;
  return usedBy.map(({ id, name }, position) => (
    <span key={id}>
      {position > 0 && ', '}
      <Link href={`/pipelines/${id}`} className="link">
        {name}
      </Link>
    </span>
  ));
}

export function ConnectionsPage(): ReactNode {
  const query = useApiQuery(listConnections, {});
  const [open, setOpen] = useQueryStates({ add: parseAsStringLiteral(CONNECTION_TYPES), edit: parseAsString });
  const isAdmin = useCan('admin');
  const edited = query.data?.items.find(({ id }) => id === open.edit);
  const type = edited?.settings.type ?? open.add;

  const columns: Column<ConnectionView>[] = [
    {
      header: 'Name',
      className: 'md:w-1/5',
      cell: ({ name, settings }) => (
        <>
          <span className="font-medium wrap-anywhere">{name}</span>
          <span className="block text-xs text-muted">{typeLabel(settings.type)}</span>
        </>
      ),
    },
    {
      header: 'Address',
      wide: true,
      className: 'w-2/5',
      cell: ({ settings, secretKeys }) => (
        <span className="font-mono text-xs wrap-anywhere text-muted">
          {addressInWords(settings) ||
            (secretKeys.some(isAddressKey) ? 'cannot be read: enter it again' : 'from the environment')}
        </span>
      ),
    },
    { header: 'Used by', wide: true, className: 'wrap-anywhere', cell: UsedBy },
    actionsColumn(
      (row) => <ConnectionActions connection={row} onEdit={() => void setOpen({ edit: row.id })} />,
      'w-36',
    ),
  ];

  function group(rows: ConnectionView[], { title, noun, type, icon, purpose }: (typeof GROUPS)[number]): ReactNode {
    const add = isAdmin && (
      <AddButton variant={rows.length > 0 ? 'secondary' : 'primary'} onClick={() => void setOpen({ add: type })}>
        Add {noun}
      </AddButton>
    );
    return (
      <Card flush title={title} description={purpose} actions={rows.length > 0 && add}>
        {rows.length > 0 ? (
          <Table aria-label={title} columns={columns} rows={rows} rowKey={(row) => row.id} />
        ) : (
          <EmptyState icon={icon} title={`No ${noun} yet`} action={add}>
            {isAdmin ? `Every pipeline needs a ${noun}.` : 'An admin can add one.'}
          </EmptyState>
        )}
      </Card>
    );
  }

  return (
    <Page title="Connections">
      <QueryState query={query}>
        {({ items }) => {
          const [sources, destinations] = partition(items, ({ settings }) => settings.type === 'postgres');
          return (
            <>
              {group(sources, GROUPS[0])}
              {group(destinations, GROUPS[1])}
            </>
          );
        }}
      </QueryState>
      {isAdmin && type && <ConnectionDialog type={type} stored={edited} onClose={() => void setOpen(null)} />}
    </Page>
  );
}
