import { useState, type ReactNode } from 'react';
import {
  CheckSetting,
  columnOptions,
  ColumnSetting,
  ListSetting,
  NumberSetting,
  TextSetting,
} from '@/components/editor/form/settings';
import { FormField } from '@/components/ui/form-field';
import { Select } from '@/components/ui/select';
import {
  groupOf,
  isAggregate,
  isParent,
  isRelation,
  kindOf,
  type Field,
  type FieldKind,
} from '@/lib/model/definition/field';
import { tableOf } from '@/lib/model/definition/relation';
import { renameField } from '@/lib/model/edits/fields';
import { setGroupBy } from '@/lib/model/edits/groups';
import { changeKind, keysOf, kindsFor } from '@/lib/model/edits/kinds';
import { levelAt, parentOf } from '@/lib/model/edits/outline';
import { ENGINES } from '@/lib/model/engines/engine-of';
import type { Path } from '@/lib/model/errors';
import { likelyColumn } from '@/lib/model/suggestions/aggregates';
import { columnType } from '@/lib/model/suggestions/column-field';
import { startingFields } from '@/lib/model/suggestions/starting-mapping';
import { FoldedSection, Grid, Section } from '../form/section';
import { JSON_TEXT } from '../form/typed-values';
import { useActions, useEditor } from '../state/editor-context';
import { useTable } from '../state/use-catalog';
import { defaultOrder, kindLabel, KINDS } from '../wording';
import { Filters, FilterSection } from './filter-builder';
import { FollowsSection } from './follows-section';
import { JoinEditor } from './join-editor';
import { OrderSection } from './order-section';
import { SourceSettings, TypeSettings } from './value-settings';

const CHECKS = {
  searchable: 'Searchable',
  filterable: 'Filterable',
  facet: 'Facet',
  sortable: 'Sortable',
  required: 'Required',
  array: 'Array',
  distinct: 'Distinct',
  nested: 'Nested: OpenSearch matches each item alone',
};

const OPTION_EXAMPLES = {
  opensearch: '{ "analyzer": "english" }',
  elasticsearch: '{ "analyzer": "english" }',
  meilisearch: '{}',
  typesense: '{ "infix": true }',
};

/** Shows a control for each key that the format allows on the field's kind. */
export function FieldInspector({ field, path }: { field: Field; path: Path }): ReactNode {
  const { pipeline } = useEditor();
  const { set, edit } = useActions();
  const near = levelAt(pipeline, parentOf(path)).table;
  const table = isRelation(field) ? tableOf(field) : near;
  const details = useTable(table).data;
  const nearColumns = useTable(near).data?.columns;
  const [earlier, setEarlier] = useState<Partial<Record<FieldKind, Field>>>({});
  const keys = keysOf(kindOf(field));
  const at = (...more: Path): Path => [...path, ...more];

  function setKind(kind: FieldKind): void {
    const column = details && likelyColumn(kind, details);
    const fields = details ? startingFields(details, { embedded: true }) : [];
    const before = earlier[kind];
    setEarlier({ ...earlier, [kindOf(field)]: field });
    set(
      path,
      changeKind(field, kind, {
        column: column?.name ?? 'id',
        type: column ? columnType(column).type : 'keyword',
        fields,
        columns: details?.columns.map(({ name }) => name),
        // After a removal, another field has this place.
        earlier: before?.name === field.name ? before : undefined,
      }),
    );
  }

  return (
    <>
      <div className="space-y-3 px-4 py-3">
        <Grid>
          <TextSetting
            label="Name"
            path={at('name')}
            apply={(current, name) => renameField(current, path, name).pipeline}
          />
          <FormField label="Kind">
            <Select
              value={kindOf(field)}
              options={kindsFor(field).map((value) => ({ value, label: kindLabel(value), hint: KINDS[value] }))}
              onChange={setKind}
            />
          </FormField>
          <SourceSettings field={field} path={path} table={table} />
          <TypeSettings field={field} path={path} />
          {keys.includes('limit') && <NumberSetting label="Limit" path={at('limit')} placeholder="all rows" />}
          {keys.includes('keyBy') && (
            <ColumnSetting label="Key by" unset="A plain list" path={at('keyBy')} table={table} />
          )}
          {!isParent(field) && (field.searchable || field.weight) && (
            <NumberSetting label="Search weight" path={at('weight')} placeholder={1} />
          )}
        </Grid>
        {keys.includes('groupBy') && (
          <ListSetting
            label="Group by"
            hint={groupOf(field) && 'One item for each group. Its aggregates are under Add field.'}
            path={at('groupBy')}
            options={columnOptions(details?.columns)}
            onChange={(columns) => edit((current) => setGroupBy(current, path, columns?.map(String), details?.columns))}
          />
        )}
        <div className="flex flex-wrap gap-x-4 gap-y-2 empty:hidden">
          {Object.entries(CHECKS).map(
            ([key, label]) => keys.includes(key) && <CheckSetting key={key} label={label} path={at(key)} />,
          )}
        </div>
      </div>
      {keys.includes('orderBy') && (
        <OrderSection
          path={at('orderBy')}
          table={table}
          unset={defaultOrder(field, nearColumns)}
          among={groupOf(field)}
        />
      )}
      {field.kind === 'sql' && (field.follows || /\bselect\b/i.test(field.sql)) && (
        <FollowsSection path={at('follows')} near={near} reader="this SQL" />
      )}
      {isAggregate(field) && field.table === undefined && (
        <FilterSection path={at('filters')} table={table} unset="Every row of the group counts." />
      )}
      {isRelation(field) && (
        <>
          <FilterSection path={at('filters')} table={table} unset="Every related row counts." />
          <Section title="Join">
            <JoinEditor path={path} relation={field} near={near} />
            <Filters path={at('when')} table={near} label={`Join only some ${near.table}`} />
          </Section>
        </>
      )}
      <FoldedSection title="Engine options" open={field.options !== undefined}>
        <p className="text-xs text-muted">JSON that is merged over the mapping derived for this field.</p>
        {Object.entries(OPTION_EXAMPLES).map(([engine, example]) => (
          <TextSetting
            key={engine}
            label={ENGINES[engine as keyof typeof OPTION_EXAMPLES].label}
            path={at('options', engine)}
            notation={JSON_TEXT}
            placeholder={example}
            rows={2}
          />
        ))}
      </FoldedSection>
    </>
  );
}
