import { Braces, Code, Columns3, Equal, MapPin, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { AddButton } from '@/components/ui/button';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '@/components/ui/menu';
import { AGGREGATE_KINDS, groupOf, isParent, kindOf, type Field } from '@/lib/model/definition/field';
import { includedColumns } from '@/lib/model/edits/columns';
import { addFields } from '@/lib/model/edits/fields';
import { fieldAt, levelAt, parentOf } from '@/lib/model/edits/outline';
import { groupAggregate } from '@/lib/model/suggestions/aggregates';
import { columnField } from '@/lib/model/suggestions/column-field';
import { coordinatePairs, looksSecret } from '@/lib/model/suggestions/column-names';
import { useActions, useEditor } from '../state/editor-context';
import { useTable } from '../state/use-catalog';
import { kindLabel, KINDS } from '../wording';

export function AddFieldMenu(): ReactNode {
  return (
    <Menu trigger={<AddButton variant="ghost">Add field</AddButton>}>
      <Kinds />
    </Menu>
  );
}

/** Adds beside the selected field, or inside it when it holds others. */
function Kinds(): ReactNode {
  const { pipeline, selected } = useEditor();
  const { edit } = useActions();
  const field = fieldAt(pipeline, selected);
  const parent = field && !isParent(field) ? parentOf(selected) : selected;
  const level = levelAt(pipeline, parent);
  const table = useTable(level.table).data;
  const add = (added: Field): void => edit((current) => addFields(current, parent, [added]), { inspect: true });

  const included = includedColumns(pipeline, level, table?.columns ?? []);
  const columns = table?.columns.filter(({ name }) => groupOf(level.node)?.includes(name) ?? true);
  const column = columns?.find((candidate) => !included.has(candidate.name) && !looksSecret(candidate)) ?? columns?.[0];
  const [pair = { name: 'location', lat: 'lat', lon: 'lon' }] = table ? coordinatePairs(table) : [];
  const starts: [Field, LucideIcon][] = [
    [column ? columnField(column, { embedded: level.path.length > 2 }) : { name: 'field', type: 'keyword' }, Columns3],
    [{ name: 'computed', kind: 'sql', sql: 'null', type: 'keyword' }, Code],
    [{ name: 'constant', kind: 'constant', value: '' }, Equal],
    [{ ...pair, kind: 'geo', filterable: true, sortable: true }, MapPin],
    [{ name: 'group', kind: 'object', fields: [] }, Braces],
  ];
  return (
    <>
      <MenuLabel>
        {parent.length > 2 ? `Inside ${fieldAt(pipeline, parent)?.name}` : 'At the top of the document'}
      </MenuLabel>
      {starts
        .filter(([{ kind }]) => kind !== 'sql' || !table?.engine)
        .map(([start, Icon], position) => (
          <MenuItem key={position} icon={<Icon />} hint={KINDS[kindOf(start)]} onSelect={() => add(start)}>
            {kindLabel(kindOf(start))}
          </MenuItem>
        ))}
      <MenuSeparator />
      {table && groupOf(level.node) ? (
        <>
          <MenuLabel>Over the rows of each group</MenuLabel>
          {AGGREGATE_KINDS.map((kind) => (
            <MenuItem key={kind} onSelect={() => add(groupAggregate(kind, table))}>
              {kindLabel(kind)} <span className="float-right pl-6 text-xs leading-5 text-muted">{KINDS[kind]}</span>
            </MenuItem>
          ))}
        </>
      ) : (
        <MenuLabel>
          {table?.engine
            ? 'Relations and SQL need Postgres.'
            : 'Relations and aggregates are under Related, in the tables pane.'}
        </MenuLabel>
      )}
    </>
  );
}
