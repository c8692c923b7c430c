import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import { Input } from '@/components/ui/input';
import type { Reply } from '@/lib/model/api/endpoint';
import type { IndexSearch, searchIndex } from '@/lib/model/api/inspection';
import { formatCount } from '@/lib/model/format';

const VALUES_SHOWN = 8;

type Filter = IndexSearch['filters'][number];

interface FacetsProps {
  facets: Reply<typeof searchIndex>['facets'];
  chosen: Filter[];
  onToggle(filter: Filter): void;
  /** The numbers that can be given a range. */
  ranged: string[];
  ranges: IndexSearch['ranges'];
  onRanges(ranges: IndexSearch['ranges']): void;
}

export function Facets({ facets, chosen, onToggle, ranged, ranges, onRanges }: FacetsProps): ReactNode {
  // A ticked value stays listed when nothing matches, so that it can be unticked.
  const fields = uniq([...facets.filter((facet) => facet.values.length > 0), ...chosen].map(({ field }) => field));
  if (fields.length + ranged.length === 0) return null;
  function setEnd(field: string, end: 'min' | 'max', value: number): void {
    const range = {
      ...ranges.find((one) => one.field === field),
      field,
      [end]: Number.isFinite(value) ? value : undefined,
    };
    onRanges([
      ...ranges.filter((one) => one.field !== field),
      ...((range.min ?? range.max) === undefined ? [] : [range]),
    ]);
  }
  return (
    <div className="grid shrink-0 grid-cols-2 gap-5 max-md:order-last md:w-44 md:grid-cols-1">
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
      {ranged.slice(0, VALUES_SHOWN).map((field) => (
        <fieldset key={field} className="flex min-w-0 items-start gap-2">
          <legend className="mb-1.5 font-mono text-xs font-medium wrap-anywhere">{field}</legend>
          {(['min', 'max'] as const).map((end) => (
            <Input
              key={end}
              type="number"
              step="any"
              aria-label={`${end === 'min' ? 'Lowest' : 'Highest'} ${field}`}
              placeholder={end}
              className="h-7 min-w-0 text-xs"
              value={ranges.find((one) => one.field === field)?.[end] ?? ''}
              onChange={({ target }) => setEnd(field, end, target.valueAsNumber)}
            />
          ))}
        </fieldset>
      ))}
    </div>
  );
}
