import type { ChangeReport } from '@/lib/model/api/releases';
import { describeCost, describeDocuments } from '@/lib/model/documents/describe-changes';
import { formatCount } from '@/lib/model/format';

const FIELDS_LISTED = 20;

export function describeChanges({ indexes, costs }: ChangeReport, { examples = false } = {}): string[] {
  return [
    ...indexes.flatMap((changes) => [
      `${changes.index}, against ${changes.servingVersion === null ? 'no index' : `version ${changes.servingVersion}`}. ${describeDocuments(changes)}`,
      ...changes.fields
        .slice(0, FIELDS_LISTED)
        .map(({ field, changed }) => `  ${field} changes in ${formatCount(changed)}`),
      ...(examples ? changes.examples : []).flatMap(({ key, change, differences }) => [
        `  Key ${key.join(', ')} is ${change}`,
        ...differences.map(({ path, before = 'absent', after = 'absent' }) => `    ${path}: ${before} → ${after}`),
      ]),
    ]),
    ...costs.map((cost) => `${cost.index} in ${cost.destination}: ${describeCost(cost)}.`),
  ];
}
