import { uniqBy, upperFirst } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Grid, RemoveButton, Section } from '@/components/editor/form/section';
import { CheckSetting, ChoiceSetting, NumberSetting, TextSetting } from '@/components/editor/form/settings';
import { referring, TEXT } from '@/components/editor/form/typed-values';
import { useSetting } from '@/components/editor/form/use-setting';
import { useActions, useEditor } from '@/components/editor/state/editor-context';
import { AddButton } from '@/components/ui/button';
import { FormField } from '@/components/ui/form-field';
import { Select } from '@/components/ui/select';
import { describeValue } from '@/lib/model/definition/describe-filter';
import { LIMITS } from '@/lib/model/definition/limits';
import { LANGUAGES } from '@/lib/model/definition/search';
import { entryPath } from '@/lib/model/edits/outline';
import { dottedName, leavesOfIndex } from '@/lib/model/engines/index-shape';
import { canRank } from '@/lib/model/engines/search-settings';
import type { Path } from '@/lib/model/errors';
import { SYNONYM_GROUPS, WORD_LIST } from './notations';

const LANGUAGE_OPTIONS = Object.keys(LANGUAGES).map((value) => ({ value, label: upperFirst(value) }));
const DIRECTIONS = [
  { value: 'desc', label: 'Highest first' },
  { value: 'asc', label: 'Lowest first' },
];
const WEIGHTS_SHOWN = 24;

/** The `search` keys of the entry that is being edited, and the weights of its fields. */
export function SearchSettings(): ReactNode {
  const { entry, position } = useEditor();
  const { set } = useActions();
  const variables = Object.keys(entry.forEach ?? {}).map((name) => ({
    value: describeValue({ var: name }),
    label: `As ${name} says`,
  }));
  const at = (...keys: Path): Path => [...entryPath(position), 'search', ...keys];
  const { set: setLanguage } = useSetting<unknown>(at('language'));
  const language = describeValue(entry.search?.language ?? '');
  const leaves = leavesOfIndex({ entries: [entry] });
  const rankable = leaves.filter(canRank).map(({ leaf }) => dottedName(leaf));
  const rankBy = entry.search?.rankBy ?? [];
  const searched = leaves.filter(({ leaf }) => leaf.searchable);
  const unused = rankable.find((name) => !rankBy.some(({ field }) => field === name));
  const addRank = (
    <AddButton
      disabled={!unused || rankBy.length >= LIMITS.rankFields}
      onClick={() => set(at('rankBy', rankBy.length), { field: unused })}
    >
      Add a tie-breaker
    </AddButton>
  );

  return (
    <>
      <Section title="Words">
        <TextSetting
          label="Synonyms"
          hint="One group to a line. Each finds the others."
          path={at('synonyms')}
          notation={SYNONYM_GROUPS}
          placeholder="tent, shelter"
          rows={3}
        />
        <Grid>
          <TextSetting label="Stop words" path={at('stopWords')} notation={WORD_LIST} placeholder="the, a" />
          <FormField label="Language">
            <Select
              value={language}
              options={uniqBy(
                [{ value: '', label: 'None' }, ...variables, ...LANGUAGE_OPTIONS, { value: language }],
                ({ value }) => value,
              )}
              onChange={(next) => setLanguage(next ? referring(TEXT).read(next) : undefined)}
            />
          </FormField>
        </Grid>
        <CheckSetting label="Allow typos" path={at('typos')} fallback />
      </Section>
      <Section
        title="Weights"
        hint={
          searched.length > 0
            ? 'A match in a heavier field ranks higher.'
            : 'No field is flagged as searchable, so all are searched alike.'
        }
      >
        <Grid className="empty:hidden">
          {searched.slice(0, WEIGHTS_SHOWN).map(({ leaf }) => (
            <NumberSetting
              key={dottedName(leaf)}
              label={dottedName(leaf)}
              path={[...entryPath(position), ...leaf.path.slice(1), 'weight']}
              placeholder={1}
            />
          ))}
        </Grid>
      </Section>
      <Section title="Ranking" hint="Orders hits that are equally relevant." actions={addRank}>
        {rankBy.map((_, nth) => (
          <div key={nth} className="flex items-center gap-2">
            <ChoiceSetting
              bare
              className="flex-1"
              label={`Tie-breaker ${nth + 1}`}
              path={at('rankBy', nth, 'field')}
              options={rankable}
            />
            <ChoiceSetting
              bare
              className="w-32"
              label={`Direction ${nth + 1}`}
              path={at('rankBy', nth, 'direction')}
              options={DIRECTIONS}
              fallback="desc"
            />
            <RemoveButton label={`Remove tie-breaker ${nth + 1}`} path={at('rankBy', nth)} />
          </div>
        ))}
      </Section>
    </>
  );
}
