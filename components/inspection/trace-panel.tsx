'use client';
import { isEqual } from 'es-toolkit';
import { Crosshair } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { traceKey } from '@/lib/model/api/inspection';
import type { IndexView } from '@/lib/model/api/monitoring';
import { IndexChooser, type ChosenIndex } from './index-chooser';
import { TRACE_PARAMS } from './trace-params';
import { TraceResult } from './trace-result';

export function TracePanel(props: { pipelineId: string; indexes: IndexView[] }): ReactNode {
  return <IndexChooser {...props}>{(chosen) => <Trace {...chosen} />}</IndexChooser>;
}

function Trace({ pipelineId, destination, index, entry, picker }: ChosenIndex): ReactNode {
  const [{ key }, setParams] = useQueryStates(TRACE_PARAMS);
  const complete = key.length > 0 && key.length === entry.key.length;
  const body = { destination, index, entry: entry.name, key };
  const query = useApiQuery(traceKey, { params: { id: pipelineId }, body }, { enabled: complete });
  // What is typed gives way when the URL's key changes. The boxes stay mounted, so that Enter works a second time.
  const [draft, setDraft] = useState({ over: key, typed: key });
  if (!isEqual(draft.over, key)) setDraft({ over: key, typed: key });
  const typed = entry.key.map((_, position) => draft.typed[position] ?? '');

  return (
    <>
      <form
        className="flex flex-wrap items-end gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          void (isEqual(typed, key) ? query.refetch() : setParams({ key: typed }));
        }}
      >
        {entry.key.map((column, position) => (
          <FormField key={column} label={<span className="font-mono">{column}</span>} className="w-48 max-md:flex-1">
            <Input
              className="h-9 font-mono"
              value={typed[position]}
              onChange={({ target }) => setDraft({ over: key, typed: typed.with(position, target.value) })}
              autoComplete="off"
            />
          </FormField>
        ))}
        <Button type="submit" className="mr-auto h-9" disabled={entry.key.length === 0} loading={query.isFetching}>
          <Crosshair /> Trace
        </Button>
        {picker}
      </form>
      {complete ? (
        <QueryState query={query}>{(trace) => <TraceResult pipelineId={pipelineId} trace={trace} />}</QueryState>
      ) : (
        <Card flush>
          <EmptyState
            icon={<Crosshair />}
            title={entry.key.length > 0 ? 'Why does search show that?' : 'This entry has no key to trace'}
          >
            Enter a row’s key to see its document as the source gives it now, beside the one in the index.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
