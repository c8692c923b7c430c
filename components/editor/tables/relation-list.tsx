import { isEqual } from 'es-toolkit';
import { Check, Plus, Sigma } from 'lucide-react';
import type { ReactNode } from 'react';
import { AddButton } from '@/components/ui/button';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import type { Table } from '@/lib/model/catalog';
import { AGGREGATE_KINDS, groupOf, isParent, isRelation, type Field } from '@/lib/model/definition/field';
import { hopsOf, tableOf, type Relation } from '@/lib/model/definition/relation';
import { fieldsOfLevel, type Level } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { aggregateField, groupedRelation } from '@/lib/model/suggestions/aggregates';
import { handMadeRelation, likelyMatch, type FoundRelation } from '@/lib/model/suggestions/relations';
import { embeddedRelation } from '@/lib/model/suggestions/starting-mapping';
import { shortName } from '@/lib/model/suggestions/table-names';
import { TablePicker } from '../form/settings';
import { useActions, useEditor } from '../state/editor-context';
import { kindLabel, KINDS, relationMark } from '../wording';
import { PaneHeading } from './pane-heading';
import { useAddRelated } from './use-add-related';

const MAX_SHOWN = 40;

function route(relation: Relation): unknown {
  return hopsOf(relation).map((hop) => [tableOf(hop), hop.match, hop.repeat?.match]);
}

interface RelationListProps {
  level: Level;
  table: Table;
  relations: FoundRelation[];
}

export function RelationList({ level, table, relations }: RelationListProps): ReactNode {
  const { pipeline } = useEditor();
  const addRelated = useAddRelated();
  const embedded = fieldsOfLevel(pipeline, level).flatMap(({ field, path }) =>
    isParent(field) && isRelation(field) && !groupOf(field) ? [{ path, route: route(field) }] : [],
  );
  if (table.engine) return null;
  return (
    <div role="group" aria-label="Related tables" className="relative overflow-y-auto border-t pb-2">
      <PaneHeading title="Related" count={relations.length} />
      {relations.slice(0, MAX_SHOWN).map((found, position) => (
        <RelationRow
          key={position}
          found={found}
          level={level.path}
          embeddedAt={embedded.find((other) => isEqual(other.route, route(found.relation)))?.path}
        />
      ))}
      {relations.length > MAX_SHOWN && (
        <p className="px-3 py-1 text-xs text-muted">Search to see the other {relations.length - MAX_SHOWN}.</p>
      )}
      <TablePicker
        label="Table to join"
        onChange={(name) =>
          addRelated(
            level.path,
            name,
            (far) => embeddedRelation(handMadeRelation(table, far, likelyMatch(table, far)), far),
            { inspect: true },
          )
        }
        trigger={
          <AddButton variant="ghost" className="mt-1 ml-1.5">
            Join another table
          </AddButton>
        }
      />
    </div>
  );
}

interface RelationRowProps {
  found: FoundRelation;
  level: Path;
  /** The field that already embeds it. */
  embeddedAt?: Path;
}

function RelationRow({ found, level, embeddedAt }: RelationRowProps): ReactNode {
  const { select } = useActions();
  const addRelated = useAddRelated();
  const add = (fieldFor: (table: Table) => Field, inspect: boolean): void =>
    addRelated(level, tableOf(found.relation), fieldFor, { pinLevel: level, inspect });
  const verb = embeddedAt ? 'Open' : 'Embed';
  const tables = hopsOf(found.relation).map((hop) => shortName(tableOf(hop)));
  const toOne = found.kind === 'belongs_to' || found.kind === 'has_one';
  const aggregate = (
    <button
      type="button"
      title={toOne ? 'Add one value' : 'Add an aggregate'}
      aria-label={`Aggregate ${found.name}`}
      className="mr-1.5 grid size-6 shrink-0 place-items-center rounded text-muted hover:bg-hover hover:text-fg"
    >
      <Sigma className="size-3.5" />
    </button>
  );
  return (
    <div className="flex h-7 items-center hover:bg-subtle">
      <button
        type="button"
        aria-label={`${verb} ${found.name}`}
        title={`${verb} ${tables.toReversed().join(', through ')}`}
        className="flex h-7 min-w-0 flex-1 items-center gap-2 pr-1 pl-3 -outline-offset-2"
        onClick={() => (embeddedAt ? select(embeddedAt) : add((table) => embeddedRelation(found, table), false))}
      >
        {embeddedAt ? (
          <Check className="size-4 shrink-0 text-accent" />
        ) : (
          <Plus className="size-4 shrink-0 text-muted" />
        )}
        <span className="truncate font-mono text-xs">{found.name}</span>
        <span className="ml-auto font-mono text-[0.6875rem] text-muted">{relationMark(found)}</span>
      </button>
      <Menu trigger={aggregate} side="right" align="start">
        {(toOne ? (['value', 'exists'] as const) : AGGREGATE_KINDS).map((kind) => (
          <MenuItem
            key={kind}
            onSelect={() => add((table) => aggregateField(kind, found, table, { embedded: level.length > 2 }), true)}
          >
            {kindLabel(kind)} <span className="float-right pl-6 text-xs leading-5 text-muted">{KINDS[kind]}</span>
          </MenuItem>
        ))}
        {!toOne && (
          <>
            <MenuSeparator />
            <MenuItem onSelect={() => add((table) => groupedRelation(found, table), true)}>
              Groups{' '}
              <span className="float-right pl-6 text-xs leading-5 text-muted">Totals for each value of a column</span>
            </MenuItem>
          </>
        )}
      </Menu>
    </div>
  );
}
