import { Search } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { entryPath, outline } from '@/lib/model/edits/outline';
import { Picker } from '../form/picker';
import { useActions, useEditor } from '../state/editor-context';

/** The browser's own search sees only the rows that are drawn. */
export function FindField(): ReactNode {
  const { pipeline, position } = useEditor();
  const { select } = useActions();
  const fields = outline(pipeline, entryPath(position));
  const options = useMemo(
    () => fields.map(({ names }, at) => ({ value: String(at), label: names.join('.') })),
    [fields],
  );
  return (
    <Picker
      label="Field"
      options={options}
      onChange={(at) => select(fields[Number(at)]?.path ?? entryPath(position), true)}
      trigger={
        <Button variant="ghost" size="sm" title="Find a field" aria-label="Find a field" className="w-7 px-0">
          <Search />
        </Button>
      }
    />
  );
}
