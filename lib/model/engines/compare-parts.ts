import type { Json } from '../definition/primitives';
import type { MappingDifference } from './definition';
import { hideSecrets, sameBesidesSecrets } from './option-secrets';

/**
 * Compares two mappings that were cut into parts by path. Every difference is compatible unless `fits` says not.
 * Secrets are neither compared nor shown.
 */
export function compareParts<Part extends Json>(
  derived: Map<string, Part>,
  existing: Map<string, Part>,
  fits: (derived: Part | undefined, existing: Part | undefined) => boolean = () => true,
): MappingDifference[] {
  return [...new Set([...derived.keys(), ...existing.keys()])].flatMap((path): MappingDifference[] => {
    // Any other path is a field's name, which says nothing of what its mapping holds.
    const place = path.startsWith('settings.') ? [path] : [];
    const [wanted, found] = [derived.get(path), existing.get(path)].map((part) => part && hideSecrets(part, place));
    if (sameBesidesSecrets(wanted, found)) return [];
    return [
      {
        path,
        change: found === undefined ? 'added' : wanted === undefined ? 'removed' : 'changed',
        compatible: fits(wanted, found),
        ...(found !== undefined && { existing: JSON.stringify(found) }),
        ...(wanted !== undefined && { derived: JSON.stringify(wanted) }),
      },
    ];
  });
}
