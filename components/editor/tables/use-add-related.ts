import { toast } from 'sonner';
import type { Table } from '@/lib/model/catalog';
import type { Field } from '@/lib/model/definition/field';
import type { TableName } from '@/lib/model/definition/relation';
import { addFields } from '@/lib/model/edits/fields';
import { toReport, type Path } from '@/lib/model/errors';
import { useLateEdit } from '../state/editor-context';
import type { EditOptions } from '../state/session';
import { useLoadTable } from '../state/use-catalog';

type AddRelated = (parent: Path, name: TableName, fieldFor: (table: Table) => Field, options: EditOptions) => void;

/** Adds a field that is made from another table, once the catalog has described that table. */
export function useAddRelated(): AddRelated {
  const edit = useLateEdit();
  const loadTable = useLoadTable();
  return (parent, name, fieldFor, options) => {
    loadTable(name).then(
      (table) => edit(parent, (current, path) => addFields(current, path, [fieldFor(table)]), options),
      (error: unknown) => toast.error(toReport(error).message),
    );
  };
}
