import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { DESTINATION_DEFAULTS } from '@/lib/model/destination';
import type { EngineDefinition, ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { toReport } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';

const TONES = { added: 'success', removed: 'neutral', changed: 'warning' } as const;

interface IndexComparisonProps {
  inspection: UseQueryResult<{ existing: ExistingIndex | null }>;
  engine: EngineDefinition;
  plan: IndexPlan;
}

/** How the derived mapping differs from what the engine holds under that name. */
export function IndexComparison({ inspection: { data, error }, engine, plan }: IndexComparisonProps): ReactNode {
  if (error) return <p className="text-danger">The existing index could not be read. {toReport(error).message}</p>;
  if (!data) return <p className="text-muted">Asking {engine.label} for the existing index…</p>;
  if (!data.existing) return <p className="font-medium">This index does not exist yet.</p>;

  const differences = engine.diff(plan.mapping, data.existing.mapping);
  const { dataMode, schemaMode } = { ...DESTINATION_DEFAULTS, ...plan.destination };
  const replaced = dataMode === 'swap' || schemaMode === 'recreate';
  const held = `the existing index, which holds ${countOf(data.existing.documents, 'document')}.`;
  if (differences.length === 0) return <p className="font-medium">The same as {held}</p>;
  return (
    <>
      <p className="font-medium">
        {countOf(differences.length, 'difference')} from {held} {replaced && 'The next full load replaces it.'}
      </p>
      <ul aria-label="Differences from the existing index" className="space-y-1.5">
        {differences.map(({ path, change, compatible, existing, derived }) => (
          <li key={path} className="flex items-start gap-2">
            <Badge tone={compatible || replaced ? TONES[change] : 'danger'}>
              {compatible || replaced ? change : 'incompatible'}
            </Badge>
            <span className="min-w-0 font-mono leading-5 wrap-anywhere">
              {path} <span className="text-muted">{[existing, derived].filter(Boolean).join(' → ')}</span>
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}
