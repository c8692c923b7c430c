import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Notice } from '@/components/ui/notice';
import type { InspectedIndex } from '@/lib/model/api/mappings';
import { DESTINATION_DEFAULTS } from '@/lib/model/definition/destination';
import type { EngineDefinition, ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { refusalUnder } from '@/lib/model/engines/load-refusal';
import { toReport } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { useEditor } from '../state/editor-context';
import { differenceLines } from './difference-lines';

const TONES = { added: 'success', removed: 'neutral', changed: 'warning' } as const;

interface ComparisonProps {
  engine: EngineDefinition;
  plan: IndexPlan;
}

/** How the derived mapping differs from what the engine holds under that name, and whether a load may write there. */
export function IndexComparison({
  inspection: { data, error },
  engine,
  plan,
}: ComparisonProps & { inspection: UseQueryResult<InspectedIndex> }): ReactNode {
  const { pipelineId } = useEditor();
  if (error) {
    const { message, remedy } = toReport(error);
    return (
      <Notice tone="warning" title="The existing index could not be read" className="p-2.5">
        <p>
          {message} {remedy}
        </p>
      </Notice>
    );
  }
  if (!data) return <p className="text-muted">Asking {engine.label} for the existing index…</p>;
  const { name, existing, owner } = data;
  const refusal = refusalUnder(owner, owner?.id === pipelineId, plan.destination, { label: name, existing });
  return (
    <>
      {refusal && (
        <Notice tone="warning" title="A full load would be refused" className="p-2.5">
          <p>
            {refusal.message} {refusal.remedy}
          </p>
        </Notice>
      )}
      {existing ? (
        <Differences existing={existing} engine={engine} plan={plan} />
      ) : (
        <p className="font-medium">This index does not exist yet.</p>
      )}
    </>
  );
}

function Differences({ existing, engine, plan }: ComparisonProps & { existing: ExistingIndex }): ReactNode {
  const differences = engine.diff(plan.mapping, existing.mapping);
  const { dataMode, schemaMode } = { ...DESTINATION_DEFAULTS, ...plan.destination };
  const replaced = dataMode === 'swap' || schemaMode === 'recreate';
  const held = `the existing index, which holds ${countOf(existing.documents, 'document')}.`;
  if (differences.length === 0) return <p className="font-medium">The same as {held}</p>;
  return (
    <>
      <p className="font-medium">
        {countOf(differences.length, 'difference')} from {held}
      </p>
      <ul aria-label="Differences from the existing index" className="space-y-1.5">
        {differences.map(({ path, change, compatible, ...sides }) => (
          <li key={path} className="flex items-start gap-2">
            <Badge tone={compatible || replaced ? TONES[change] : 'danger'}>
              {compatible || replaced ? change : 'incompatible'}
            </Badge>
            <span className="min-w-0 font-mono leading-5 wrap-anywhere">
              {path}
              {differenceLines(sides).map((line) => (
                <span key={line} className="block text-muted">
                  {line}
                </span>
              ))}
            </span>
          </li>
        ))}
      </ul>
      <p className="text-muted">
        {replaced
          ? 'A full load builds a new index from the mapping below.'
          : 'In these modes a load keeps the index and its settings, and adds new fields where the engine allows.'}
      </p>
    </>
  );
}
