'use client';
import { SearchX } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Select } from '@/components/ui/select';
import type { IndexView } from '@/lib/model/api/monitoring';
import { INDEX_PARAMS } from './trace-params';

export interface ChosenIndex {
  pipelineId: string;
  destination: string;
  index: string;
  entry: IndexView['entries'][number];
  /** The control that changes the choice, and names the index. */
  picker: ReactNode;
}

interface IndexChooserProps {
  pipelineId: string;
  indexes: IndexView[];
  /** Called when another index is chosen, to clear what belonged to the last. */
  onChange?(): void;
  children(chosen: ChosenIndex): ReactNode;
}

export function IndexChooser({ pipelineId, indexes, onChange, children }: IndexChooserProps): ReactNode {
  const [params, setParams] = useQueryStates(INDEX_PARAMS);
  const choices = indexes
    .filter((index) => index.searchable)
    .flatMap(({ destination, name, entries }) =>
      entries.map((entry) => ({ destination, index: name, entry, shared: entries.length > 1 })),
    );
  const position = Math.max(
    0,
    choices.findIndex(
      ({ destination, entry }) => destination === (params.destination ?? destination) && entry.name === params.entry,
    ),
  );
  const chosen = choices[position];
  if (!chosen) {
    return (
      <Card flush>
        <EmptyState icon={<SearchX />} title="There is no index to look into yet">
          Run a full load into a search engine first.
        </EmptyState>
      </Card>
    );
  }
  const options = choices.map(({ destination, index, entry, shared }, at) => ({
    value: String(at),
    label: (
      <>
        <span className="font-mono text-xs">{index}</span>
        <span className="text-muted">
          {shared && ` (${entry.name})`} in {destination}
        </span>
      </>
    ),
  }));
  function choose(value: string): void {
    const { destination, entry } = choices[Number(value)]!;
    void setParams({ destination, entry: entry.name });
    onChange?.();
  }
  const picker = (
    <Select aria-label="Index" className="h-9 md:w-72" value={String(position)} onChange={choose} options={options} />
  );
  return children({ ...chosen, pipelineId, picker });
}
