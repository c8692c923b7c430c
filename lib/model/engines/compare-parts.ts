import { isEqual } from 'es-toolkit';
import type { Json } from '../primitives';
import type { MappingDifference } from './definition';

/** Compares two mappings that were cut into parts by path. Every difference is compatible unless `fits` says not. */
export function compareParts<Part extends Json>(
  derived: Map<string, Part>,
  existing: Map<string, Part>,
  fits: (derived: Part | undefined, existing: Part | undefined) => boolean = () => true,
): MappingDifference[] {
  return [...new Set([...derived.keys(), ...existing.keys()])].flatMap((path): MappingDifference[] => {
    const [wanted, found] = [derived.get(path), existing.get(path)];
    if (isEqual(wanted, found)) return [];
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
