import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { writtenAt } from '@/lib/model/definition/variants';
import { entryPath, outline } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';

/** Apart from the rest, so that selecting a field does not render every pane again. */
const LINK = { index: parseAsString, field: parseAsString };

const PARAMETERS = {
  view: parseAsStringLiteral(['fields', 'diagram', 'yaml', 'search', 'settings']).withDefault('fields'),
  preview: parseAsStringLiteral(['document', 'mapping', 'sql', 'changes', 'rows']).withDefault('document'),
  /** On a narrow screen, the one pane that is shown. */
  pane: parseAsStringLiteral(['tables', 'design', 'preview']).withDefault('design'),
  /** The preview takes the room of the tables pane, and more. */
  wide: parseAsBoolean.withDefault(false),
  /** The diagram shares the screen with the tables and the preview. */
  sides: parseAsBoolean.withDefault(false),
  destination: parseAsString,
  /** Which index of an entry with `forEach` is previewed. */
  variant: parseAsString,
  history: parseAsBoolean.withDefault(false),
};

export function useUrlState(): ReturnType<typeof useQueryStates<typeof PARAMETERS>> {
  return useQueryStates(PARAMETERS);
}

export function useLinkedField(): ReturnType<typeof useQueryStates<typeof LINK>> {
  return useQueryStates(LINK);
}

/** What a link such as `?index=products&field=brand.name` points at, or the nearest thing to it. */
export function linkedPath(pipeline: Pipeline, index: string | null, field: string | null): Path {
  const entry = entryPath(Math.max(writtenAt(pipeline, index ?? ''), 0));
  // An engine may name a part inside a field, such as a key of a map.
  return (
    outline(pipeline, entry).findLast(({ names }) => `${field ?? ''}.`.startsWith(`${names.join('.')}.`))?.path ?? entry
  );
}
