import { Database, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { addressInWords, typeLabel } from '@/components/connections/connection-types';
import { useCan } from '@/components/shell/use-actor';
import { AddButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import type { ConnectionView } from '@/lib/model/api/connections';

interface ConnectionChoiceProps {
  role: 'Source' | 'Destination';
  connections: ConnectionView[];
  chosen?: ConnectionView;
  onChange(name: string): void;
  onAdd(): void;
}

export function ConnectionChoice({ role, connections, chosen, onChange, onAdd }: ConnectionChoiceProps): ReactNode {
  const Icon = role === 'Source' ? Database : Search;

  const add = useCan('admin') && (
    <AddButton variant={chosen ? 'ghost' : 'primary'} onClick={onAdd}>
      Add {role.toLowerCase()}
    </AddButton>
  );
  if (connections.length === 0) {
    return (
      <Card title={role}>
        <EmptyState
          icon={<Icon />}
          title={role === 'Source' ? 'No PostgreSQL connection yet' : 'No search engine yet'}
          action={add}
        >
          {add ? undefined : 'Ask an admin to add one.'}
        </EmptyState>
      </Card>
    );
  }
  return (
    <Card title={role} actions={add} flush>
      <div role="radiogroup" aria-label={role} className="grid max-h-56 gap-2 overflow-y-auto p-3 sm:grid-cols-2">
        {connections.map(({ id, name, settings }) => (
          <label
            key={id}
            className="relative flex min-w-0 cursor-pointer items-center gap-3 rounded-lg border px-3 py-2 hover:bg-subtle has-checked:border-accent has-checked:bg-accent-soft"
          >
            <Icon className="size-4 shrink-0 text-muted" />
            <span className="min-w-0 flex-1">
              <span className="block truncate font-medium">{name}</span>
              <span className="block truncate text-xs text-muted" title={addressInWords(settings)}>
                {typeLabel(settings.type)} · {addressInWords(settings).replace(/^\w+:\/\/([^@/]*@)?/, '')}
              </span>
            </span>
            <input
              type="radio"
              name={role}
              aria-label={name}
              checked={id === chosen?.id}
              onChange={() => onChange(name)}
              className="size-4 accent-primary"
            />
          </label>
        ))}
      </div>
    </Card>
  );
}
