import type { ReactNode } from 'react';
import { RemoveButton, Section } from '@/components/editor/form/section';
import { TablePicker } from '@/components/editor/form/settings';
import { useSetting } from '@/components/editor/form/use-setting';
import { useLateEdit } from '@/components/editor/state/editor-context';
import { AddButton } from '@/components/ui/button';
import type { Relation, TableName } from '@/lib/model/definition/relation';
import { setAt, valueAt } from '@/lib/model/edits/at-path';
import type { Path } from '@/lib/model/errors';
import { tableKeys } from '@/lib/model/suggestions/table-names';
import { JoinEditor, useGuessedMatch } from './join-editor';

interface FollowsProps {
  /** Of the list. */
  path: Path;
  near: TableName;
  /** What reads the tables: "this query". */
  reader: string;
}

/** The tables that a view or some SQL reads, each with the join that leads to its rows. */
export function FollowsSection({ path, near, reader }: FollowsProps): ReactNode {
  const { value: follows = [] } = useSetting<Relation[]>(path);
  const edit = useLateEdit();
  const guess = useGuessedMatch();

  async function follow(table: TableName): Promise<void> {
    const relation = { ...tableKeys(table), match: await guess(near, table) };
    edit(path.slice(0, -1), (pipeline, owner) => {
      const list = [...owner, 'follows'];
      return setAt(pipeline, list, [...((valueAt(pipeline, list) as Relation[] | undefined) ?? []), relation]);
    });
  }

  const add = (
    <TablePicker
      label="Table to follow"
      onChange={(table) => void follow(table)}
      trigger={<AddButton variant="ghost">Follow a table</AddButton>}
    />
  );
  return (
    <Section
      title="Follows"
      hint={`Name the tables that ${reader} reads, and their changes arrive at once.`}
      actions={add}
    >
      {follows.map((relation, position) => (
        <div key={position} className="flex items-start gap-1">
          <div className="min-w-0 flex-1">
            <JoinEditor path={[...path, position]} relation={relation} near={near} builds={false} />
          </div>
          <RemoveButton label={`Stop following ${relation.table}`} path={[...path, position]} />
        </div>
      ))}
    </Section>
  );
}
