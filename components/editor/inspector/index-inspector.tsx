import { Code } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { FormField } from '@/components/ui/form-field';
import { isColumnField } from '@/lib/model/definition/field';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { tableOf } from '@/lib/model/definition/relation';
import { withQueryRoot, withTableRoot } from '@/lib/model/edits/roots';
import type { Path } from '@/lib/model/errors';
import { Picker } from '../form/picker';
import { FoldedSection, Grid, Section } from '../form/section';
import {
  CheckSetting,
  ChoiceSetting,
  columnOptions,
  ColumnSetting,
  ListSetting,
  NumberSetting,
  TablePicker,
  TextSetting,
} from '../form/settings';
import { JSON_TEXT, referring, TEXT, type Notation } from '../form/typed-values';
import { useActions } from '../state/editor-context';
import { useTable } from '../state/use-catalog';
import { ERROR_POLICIES } from '../wording';
import { Filters, FilterSection } from './filter-builder';
import { FollowsSection } from './follows-section';
import { PassagesSection } from './passages-section';
import { VariantsSection } from './variants-section';

const OPTIONS: [label: string, keys: Path, example: string][] = [
  ['OpenSearch settings', ['opensearch', 'settings'], '{ "max_result_window": 50000 }'],
  ['OpenSearch mappings', ['opensearch', 'mappings'], '{ "_source": { "excludes": ["body"] } }'],
  ['Elasticsearch settings', ['elasticsearch', 'settings'], '{ "default_pipeline": "enrich" }'],
  ['Elasticsearch mappings', ['elasticsearch', 'mappings'], '{ "_source": { "excludes": ["body"] } }'],
  ['Meilisearch settings', ['meilisearch', 'settings'], '{ "stopWords": ["the"] }'],
  ['Typesense collection', ['typesense'], '{ "token_separators": ["-"] }'],
];

/** OpenSearch's query language is JSON, and the others' is text. */
const QUERY: Notation = {
  read: (text) => (text.trimStart().startsWith('{') ? JSON_TEXT.read(text) : text),
  write: (value) => (typeof value === 'string' ? value : JSON_TEXT.write(value)),
};

export function IndexInspector({ entry, path }: { entry: IndexEntry; path: Path }): ReactNode {
  const { set } = useActions();
  const table = tableOf(entry);
  const details = useTable(table).data;
  const columns = columnOptions(details?.columns);
  const at = (...more: Path): Path => [...path, ...more];
  const appendOnly = entry.key?.length === 0;
  const primaryKey = details?.primaryKey.join(', ');
  return (
    <>
      <div className="space-y-3 px-4 py-3">
        <Grid>
          <TextSetting label="Name" path={at('name')} placeholder={entryName({ ...entry, name: undefined })} />
          <TextSetting label="Name in the engine" path={at('index')} notation={referring(TEXT)} placeholder="derived" />
          <FormField label="Table">
            <TablePicker
              label="Table"
              value={entry.table === undefined ? undefined : table}
              placeholder="A query"
              onChange={(next) => set(path, withTableRoot(entry, next))}
            />
          </FormField>
          <ChoiceSetting
            label="On a rejected document"
            path={at('onError')}
            options={ERROR_POLICIES}
            unset="As the pipeline"
          />
        </Grid>
        {details?.engine || entry.query !== undefined ? (
          <TextSetting
            label="Query"
            hint="A filter in the source engine's own language. Optional."
            path={at('query')}
            notation={QUERY}
            rows={2}
          />
        ) : entry.sql === undefined ? (
          <Button variant="ghost" size="sm" onClick={() => set(path, withQueryRoot(entry, details))}>
            <Code /> Read a query instead
          </Button>
        ) : (
          <TextSetting label="Query" hint="One SELECT. It needs key columns, below." path={at('sql')} rows={5} />
        )}
        <div className="flex flex-wrap gap-x-4 gap-y-2">
          <CheckSetting label="Enabled" path={at('enabled')} fallback />
          <CheckSetting label="All columns, new ones included" path={at('allColumns')} />
        </div>
        {(entry.allColumns || entry.exclude) && (
          <ListSetting label="Excluded columns" path={at('exclude')} options={columns} />
        )}
      </div>
      <FilterSection path={at('filters')} table={table} unset="Every row is a document." />
      {(entry.follows || entry.sql !== undefined || details?.kind === 'view') && (
        <FollowsSection
          path={at('follows')}
          near={table}
          reader={entry.sql !== undefined ? 'the query' : details?.kind === 'view' ? 'the view' : 'its SQL'}
        />
      )}
      <SoftDeleteSection entry={entry} path={at('softDelete')} />
      <Section title="Key and cursor">
        <Grid>
          <ListSetting
            label="Key columns"
            hint={entry.key || entry.sql ? undefined : `The primary key${primaryKey ? `: ${primaryKey}` : ''}.`}
            path={at('key')}
            options={columns}
          />
          <TextSetting label="Key delimiter" path={at('keyDelimiter')} placeholder="_" />
          {(!details?.engine || entry.cursor) && (
            <ColumnSetting
              label="Cursor"
              hint="Optional. It speeds up incremental runs."
              unset="None"
              path={at('cursor')}
              table={table}
            />
          )}
          {(entry.cursor || entry.lookBack !== undefined) && (
            <NumberSetting label="Look-back" hint="Seconds, or units of a number." path={at('lookBack')} />
          )}
        </Grid>
        <Checkbox
          label="Append only"
          hint="Rows have no key, so only full loads work."
          checked={appendOnly}
          onChange={(checked) => set(at('key'), checked ? [] : undefined)}
        />
      </Section>
      <VariantsSection entry={entry} path={path} />
      <PassagesSection entry={entry} path={at('split')} />
      <FoldedSection title="Engine options" open={entry.options !== undefined || entry.routing !== undefined}>
        <ColumnSetting
          label="Routing column"
          hint="Rows with one value share a shard, where the engine routes."
          unset="None"
          path={at('routing')}
          table={table}
        />
        <TextSetting
          label="Meilisearch primary key"
          path={at('options', 'meilisearch', 'primaryKey')}
          placeholder="derived"
        />
        {OPTIONS.map(([label, keys, example]) => (
          <TextSetting
            key={label}
            label={label}
            path={at('options', ...keys)}
            notation={JSON_TEXT}
            placeholder={example}
            rows={2}
          />
        ))}
      </FoldedSection>
    </>
  );
}

function SoftDeleteSection({ entry, path }: { entry: IndexEntry; path: Path }): ReactNode {
  const { set } = useActions();
  const table = tableOf(entry);
  const { column, field, ...conditions } = entry.softDelete ?? {};
  const fields = (entry.fields ?? []).filter(isColumnField).map(({ name, type }) => ({ value: name, hint: type }));
  const mark = (key: 'column' | 'field') => (name: string) => set(path, { [key]: name, ...conditions });
  const clear = (): void => set(path, undefined);
  const markers = [
    {
      label: 'Marker column',
      value: column,
      options: columnOptions(useTable(table).data?.columns),
      pick: mark('column'),
    },
    { label: 'Or marker field', value: field, options: fields, pick: mark('field') },
  ];
  return (
    <Section title="Soft delete" hint="A row leaves the index when its marker is true, or not null.">
      <Grid>
        {markers.map(({ pick, ...marker }) => (
          <FormField key={marker.label} label={marker.label}>
            <Picker
              {...marker}
              placeholder="None"
              onChange={pick}
              onType={pick}
              onClear={marker.value ? clear : undefined}
            />
          </FormField>
        ))}
      </Grid>
      {entry.softDelete && <Filters path={[...path, 'when']} table={table} label="Only when" />}
    </Section>
  );
}
