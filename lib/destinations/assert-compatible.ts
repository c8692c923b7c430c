import type { EngineType } from '@/lib/model/connection';
import type { ExistingIndex, IndexPlan, MappingDifference } from '@/lib/model/engines/definition';
import { engineOf } from '@/lib/model/engines/engine-of';
import { IndexloomError } from '@/lib/model/errors';

/** Names every change that the existing index cannot take. Gives those that it can. */
export function assertCompatible(type: EngineType, plan: IndexPlan, existing: ExistingIndex): MappingDifference[] {
  const differences = engineOf(type).diff(plan.mapping, existing.mapping);
  const faults = differences
    .filter((difference) => !difference.compatible)
    .map(
      ({ path, existing: found, derived }) => `"${path}" is ${found} there and ${derived ?? 'absent'} in the mapping`,
    );
  if (faults.length === 0) return differences;
  throw new IndexloomError(
    'incompatible_mapping',
    `The index "${plan.name}" cannot take this mapping: ${faults.join('; ')}.`,
    {
      remedy: 'Set `dataMode: swap` or `schemaMode: recreate` to rebuild the index, or change the field back.',
    },
  );
}
