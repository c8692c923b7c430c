import type { Cost, EntryChanges } from '../api/releases';
import { countOf, formatCount, formatDuration } from '../format';

/** What an edit does to one entry's documents, in a sentence. */
export function describeDocuments({ compared, added, removed, changed, sampled, caveat }: EntryChanges): string {
  if (caveat) return caveat;
  const among = sampled ? `In a sample of ${countOf(compared, 'document')}` : `Of ${countOf(compared, 'document')}`;
  const parts = Object.entries({ added, removed, changed }).flatMap(([verb, count]) =>
    count > 0 ? `${formatCount(count)} ${verb}` : [],
  );
  return `${among}: ${parts.join(', ') || 'none changes'}.`;
}

export function describeCost({ work, exists, expectedMs }: Cost): string {
  const time = expectedMs === null ? '' : `, about ${formatDuration(Math.max(expectedMs, 1000))}`;
  switch (work) {
    case 'nothing':
      return 'nothing to do';
    case 'settings':
      return 'settings only, changed in place';
    case 'pass':
      return `a comparison of every document, and a rebuild only if one changes${time}`;
    case 'rebuild':
      return exists ? `a rebuild${time}` : 'a first load';
  }
}
