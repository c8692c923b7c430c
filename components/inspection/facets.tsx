import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import type { Reply } from '@/lib/model/api/endpoint';
import type { IndexSearch, searchIndex } from '@/lib/model/api/inspection';
import { formatCount } from '@/lib/model/format';

const VALUES_SHOWN = 8;

type Filter = IndexSearch['filters'][number];

interface FacetsProps {
  facets: Reply<typeof searchIndex>['facets'];
  chosen: Filter[];
  onToggle(filter: Filter): void;
}

export function Facets({ facets, chosen, onToggle }: FacetsProps): ReactNode {
  // A ticked value stays listed when nothing matches, so that it can be unticked.
  const fields = uniq([...facets.filter((facet) => facet.values.length > 0), ...chosen].map(({ field }) => field));
  if (fields.length === 0) return null;
  return (
    <div className="grid shrink-0 grid-cols-2 gap-5 max-md:order-last md:w-52 md:grid-cols-1">
      {fields.map((field) => {
        const found = facets.find((facet) => facet.field === field)?.values ?? [];
        const ticked = chosen.filter((filter) => filter.field === field).map(({ value }) => value);
        return (
          <fieldset key={field} className="min-w-0 space-y-1">
            <legend className="mb-1.5 font-mono text-xs font-medium wrap-anywhere">{field}</legend>
            {uniq([...found.slice(0, VALUES_SHOWN).map(({ value }) => value), ...ticked]).map((value) => (
              <div key={value} className="flex items-start justify-between gap-2">
                <Checkbox
                  className="min-w-0 wrap-anywhere"
                  label={value || '(empty)'}
                  checked={ticked.includes(value)}
                  onChange={() => onToggle({ field, value })}
                />
                <span className="text-xs/5 text-muted tabular-nums">
                  {formatCount(found.find((other) => other.value === value)?.count ?? 0)}
                </span>
              </div>
            ))}
          </fieldset>
        );
      })}
    </div>
  );
}
