import { useQueries } from '@tanstack/react-query';
import { difference, uniqBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { Picker } from '@/components/editor/form/picker';
import { FoldedSection, RemoveButton } from '@/components/editor/form/section';
import { ListSetting } from '@/components/editor/form/settings';
import { useActions } from '@/components/editor/state/editor-context';
import { tableQuery, useSourceId } from '@/components/editor/state/use-catalog';
import { AddButton } from '@/components/ui/button';
import { isRelation } from '@/lib/model/definition/field';
import { LIMITS } from '@/lib/model/definition/limits';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { tableOf } from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import { byLocale, localeColumn } from '@/lib/model/suggestions/locales';
import { sameTable, tableId } from '@/lib/model/suggestions/table-names';

/** `forEach`, with an offer wherever the entry or one of its relations has a column that names a language. */
export function VariantsSection({ entry, path }: { entry: IndexEntry; path: Path }): ReactNode {
  const { set } = useActions();
  const sourceId = useSourceId();
  const variables = Object.keys(entry.forEach ?? {});
  const readers = [
    { reader: entry, place: [] as Path },
    ...(entry.fields ?? []).flatMap((field, at) => (isRelation(field) ? { reader: field, place: ['fields', at] } : [])),
  ];
  const names = uniqBy(
    readers.map(({ reader }) => tableOf(reader)),
    tableId,
  );
  const tables = useQueries({ queries: names.map((name) => tableQuery(sourceId, name)) });
  const translated = readers.flatMap(({ reader, place }) => {
    const table = tables[names.findIndex((name) => sameTable(name, tableOf(reader)))]?.data;
    const column = localeColumn(table);
    return column ? { place, column } : [];
  });

  function addVariable(name: string): void {
    if (variables.includes(name)) toast.error(`There is already a variable named ${name}.`);
    else set([...path, 'forEach', name], ['en']);
  }

  const offer = variables.length === 0 && translated[0];

  return (
    <FoldedSection title="One index for each value" open={variables.length > 0 || Boolean(offer)}>
      {variables.map((name) => (
        <div key={name} className="flex items-start gap-2">
          <ListSetting
            label={`Values of ${name}`}
            hint={`Write { var: ${name} } as a filter's value or a constant.`}
            path={[...path, 'forEach', name]}
            className="flex-1"
          />
          <RemoveButton label={`Remove the variable ${name}`} path={[...path, 'forEach', name]} />
        </div>
      ))}
      <div className="flex flex-wrap gap-2">
        {offer && (
          <AddButton onClick={() => set(path, byLocale(entry, translated))}>
            One index for each {offer.column.name}
          </AddButton>
        )}
        {variables.length < LIMITS.variables && (
          <Picker
            label="Variable"
            options={difference(['locale', 'region', 'tenant'], variables).map((value) => ({ value }))}
            onChange={addVariable}
            onType={addVariable}
            trigger={<AddButton variant="ghost">Add a variable</AddButton>}
          />
        )}
      </div>
    </FoldedSection>
  );
}
