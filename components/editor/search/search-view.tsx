import type { ReactNode } from 'react';
import { Grid, RemoveButton, Section, SettingsForm } from '@/components/editor/form/section';
import { NumberSetting, TextSetting } from '@/components/editor/form/settings';
import { JSON_TEXT } from '@/components/editor/form/typed-values';
import { useActions, useEditor } from '@/components/editor/state/editor-context';
import { AddButton } from '@/components/ui/button';
import { LIMITS } from '@/lib/model/definition/limits';
import { DEFAULT_TOP, type SearchTest } from '@/lib/model/definition/search';
import { entryPath } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { KEY_LIST } from './notations';
import { SearchSettings } from './search-settings';

export function isAboutSearch(path: Path): boolean {
  return path[2] === 'search' || path[2] === 'tests';
}

export function SearchView(): ReactNode {
  const { entry, position, problems } = useEditor();
  const { set } = useActions();
  const tests = entry.tests ?? [];
  const path = [...entryPath(position), 'tests'];
  const add = (
    <AddButton
      disabled={tests.length >= LIMITS.searchTests}
      onClick={() => set([...path, tests.length], { query: '' })}
    >
      Add a test
    </AddButton>
  );
  return (
    <SettingsForm problems={problems.filter((problem) => problem.path[1] === position && isAboutSearch(problem.path))}>
      <SearchSettings />
      <Section
        title="Tests"
        hint="A release that fails one is held. One that expects nothing else expects a hit."
        actions={add}
      />
      {tests.map((_, nth) => (
        <TestSettings key={nth} path={[...path, nth]} title={`Test ${nth + 1}`} />
      ))}
    </SettingsForm>
  );
}

function TestSettings({ path, title }: { path: Path; title: string }): ReactNode {
  const { entry } = useEditor();
  const at = (key: keyof SearchTest): Path => [...path, key];
  return (
    <Section title={title} actions={<RemoveButton label={`Remove ${title.toLowerCase()}`} path={path} />}>
      <Grid>
        <TextSetting label="Query" path={at('query')} whenEmpty="" placeholder="everything" />
        <TextSetting label="Filters" path={at('filters')} notation={JSON_TEXT} placeholder='{ "status": ["new"] }' />
        <NumberSetting label="Least hits" path={at('minHits')} />
        <NumberSetting label="Most hits" path={at('maxHits')} />
        <TextSetting label="Expected keys" path={at('includes')} notation={KEY_LIST} placeholder="12, 40" />
        <TextSetting label="Unwanted keys" path={at('excludes')} notation={KEY_LIST} />
        <NumberSetting label="Among the first" path={at('top')} placeholder={DEFAULT_TOP} />
        {entry.forEach && (
          <TextSetting label="Only for" path={at('only')} notation={JSON_TEXT} placeholder='{ "locale": "en" }' />
        )}
      </Grid>
    </Section>
  );
}
