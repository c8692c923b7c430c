import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { DATA_MODES, DESTINATION_DEFAULTS, SCHEMA_MODES, type Destination } from '@/lib/model/definition/destination';
import { startsWith } from '@/lib/model/edits/at-path';
import { batchOptions } from '@/lib/model/engines/batch-options';
import { ENGINES } from '@/lib/model/engines/engine-of';
import type { Path } from '@/lib/model/errors';
import { FoldedSection, Grid, RemoveButton, Section } from '../form/section';
import { ChoiceSetting, TextSetting } from '../form/settings';
import type { Notation } from '../form/typed-values';
import { ProblemList } from '../problem-list';
import { engineTypeOf, useEditor } from '../state/editor-context';
import { DestinationOptions } from './destination-options';

const SCHEMA_WORDS: Record<(typeof SCHEMA_MODES)[number], [string, string]> = {
  create_if_missing: ['Create if missing', 'An existing index keeps its settings.'],
  recreate: ['Recreate', 'Starts from the mapping alone.'],
  must_exist: ['Must exist', 'Fails when the index is missing.'],
};

const DATA_WORDS: Record<(typeof DATA_MODES)[number], [string, string]> = {
  swap: ['Swap', 'Fills a second index, then swaps.'],
  clear: ['Clear', 'Empties the index first.'],
  append: ['Append', 'Writes over documents by id.'],
  must_be_empty: ['Must be empty', 'Fails when there are documents.'],
};

/** `$NAME` stands for `{ env: NAME }`. No index name can hold a dollar sign. */
const PREFIX: Notation = {
  read: (text) => (text.startsWith('$') ? { env: text.slice(1) } : text),
  write: (value) => (typeof value === 'string' ? value : `$${(value as { env: string }).env}`),
};

export function DestinationCard({ destination, path }: { destination: Destination; path: Path }): ReactNode {
  const { pipeline, connections, problems, readOnly } = useEditor();
  const type = engineTypeOf(connections, destination.connection);
  const engine = type && ENGINES[type];
  const batching = type ? batchOptions(type) : {};
  const { schemaMode, dataMode } = { ...DESTINATION_DEFAULTS, ...destination };
  const others = pipeline.destinations.filter((other) => other !== destination).map(({ connection }) => connection);
  const choices = connections.filter(({ name, type }) => type !== 'postgres' && !others.includes(name));
  // Another engine's option that is set stays in sight, so that it can be cleared.
  const engineKeys = Object.values(ENGINES).flatMap((each) =>
    each.optionKeys.filter((key) => each === engine || key in destination),
  );

  return (
    <div role="group" aria-label={`Destination ${destination.connection}`} className="mx-4 mb-4 rounded-lg border">
      <div className="flex h-10 items-center gap-2 rounded-t-lg border-b bg-canvas pr-1.5 pl-4">
        <h3 className="truncate font-mono text-xs font-semibold">{destination.connection}</h3>
        {engine && <Badge>{engine.label}</Badge>}
        <span className="flex-1" />
        {!readOnly && <RemoveButton label={`Remove destination ${destination.connection}`} path={path} />}
      </div>
      <ProblemList problems={problems.filter((problem) => startsWith(problem.path, path))} />
      <Grid className="p-4">
        <ChoiceSetting
          label="Connection"
          path={[...path, 'connection']}
          options={choices.map(({ name, type }) => ({ value: name, hint: type }))}
        />
        <TextSetting
          label="Index prefix"
          hint="Or $NAME, for a variable."
          path={[...path, 'indexPrefix']}
          notation={PREFIX}
          placeholder={pipeline.source}
        />
        {engine?.stores !== false && (
          <>
            <ChoiceSetting
              label="Schema mode"
              hint={SCHEMA_WORDS[schemaMode][1]}
              path={[...path, 'schemaMode']}
              options={SCHEMA_MODES.map((value) => ({ value, label: SCHEMA_WORDS[value][0] }))}
              fallback={DESTINATION_DEFAULTS.schemaMode}
            />
            <ChoiceSetting
              label="Data mode"
              hint={DATA_WORDS[dataMode][1]}
              path={[...path, 'dataMode']}
              options={DATA_MODES.map((value) => ({ value, label: DATA_WORDS[value][0] }))}
              fallback={DESTINATION_DEFAULTS.dataMode}
            />
            <DestinationOptions path={path} keys={['adopt', 'maxShrink']} defaults={DESTINATION_DEFAULTS} />
          </>
        )}
      </Grid>
      {engineKeys.length > 0 && (
        <Section title={`${engine?.label ?? 'Engine'} options`}>
          <Grid>
            <DestinationOptions path={path} keys={engineKeys} />
          </Grid>
        </Section>
      )}
      <FoldedSection title="Batches and retries" open={Object.keys(batching).some((key) => key in destination)}>
        <Grid>
          <DestinationOptions path={path} keys={Object.keys(batching)} defaults={batching} />
        </Grid>
      </FoldedSection>
    </div>
  );
}
