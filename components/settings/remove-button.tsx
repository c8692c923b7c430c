'use client';
import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { IconButton } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { listKeys } from '@/lib/model/api/access';
import { countOf } from '@/lib/model/format';

interface RemoveButtonProps {
  verb: string;
  subject: string;
  /** The user or the key whose API keys go too, unless they are kept. */
  makerId?: string;
  onConfirm(choice: { keepKeys: boolean }): Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

export function RemoveButton({ verb, subject, makerId, onConfirm, children }: RemoveButtonProps): ReactNode {
  const [keepKeys, setKeepKeys] = useState(false);
  const trigger = (
    <IconButton size="sm" label={`${verb} ${subject}`}>
      <Trash2 />
    </IconButton>
  );
  return (
    <ConfirmDialog
      danger
      trigger={trigger}
      title={`${verb} ${subject}?`}
      confirmLabel={verb}
      onConfirm={() => onConfirm({ keepKeys })}
      onClose={() => setKeepKeys(false)}
    >
      <p>{children}</p>
      {makerId && <MadeKeys makerId={makerId} keepKeys={keepKeys} onChange={setKeepKeys} />}
    </ConfirmDialog>
  );
}

interface MadeKeysProps {
  /** Of a user, or of a key. */
  makerId: string;
  keepKeys: boolean;
  onChange(keepKeys: boolean): void;
}

/** The keys that go with their maker, and the choice to keep them. */
export function MadeKeys({ makerId, keepKeys, onChange }: MadeKeysProps): ReactNode {
  const query = useApiQuery(listKeys, { query: { madeBy: makerId } }, { gcTime: 0 });
  if (query.data?.items.length === 0) return null;
  return (
    <QueryState query={query}>
      {({ items }) => (
        <div className="space-y-2">
          <Checkbox
            label={`Also revoke the ${countOf(items.length, 'API key')} made with this access`}
            hint="Whoever made a key has seen it. Programs that use a revoked key are refused."
            checked={!keepKeys}
            onChange={(revoke) => onChange(!revoke)}
          />
          <ul aria-label="Keys made with this access" className="divide-y rounded-lg border">
            {items.map(({ id, name, role, lastUsedAt }) => (
              <li key={id} className="flex items-center gap-2 px-3 py-2">
                <span className="min-w-0 font-medium wrap-anywhere">{name}</span>
                <Badge>{role}</Badge>
                <span className="ml-auto shrink-0 text-xs text-muted">
                  {lastUsedAt ? (
                    <>
                      used <RelativeTime time={lastUsedAt} />
                    </>
                  ) : (
                    'never used'
                  )}
                </span>
              </li>
            ))}
          </ul>
        </div>
      )}
    </QueryState>
  );
}
