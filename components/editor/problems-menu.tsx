import { CircleCheck, CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem, MenuLabel } from '@/components/ui/menu';
import { ToneIcon } from '@/components/ui/notice';
import { namesAt, ownerOf } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { entryName } from '@/lib/model/pipeline';
import { hasErrors } from '@/lib/model/problem';
import { useEditor } from './state/editor-context';
import type { Findings } from './state/use-problems';

const MAX_LISTED = 50;
const WITHOUT_PROBLEMS = { checked: 'No problems', checking: 'Checking…', unchecked: 'Source not checked' };

export function ProblemsMenu({ source, onShow }: Pick<Findings, 'source'> & { onShow(path: Path): void }): ReactNode {
  const { pipeline, problems } = useEditor();
  if (problems.length === 0) {
    return (
      <span role="status" className="flex h-8 items-center gap-1.5 px-2 text-muted">
        {source === 'checked' ? <CircleCheck className="size-4 text-success" /> : <CircleDashed className="size-4" />}
        <span className="max-sm:sr-only sm:min-w-19">{WITHOUT_PROBLEMS[source]}</span>
      </span>
    );
  }

  function placeOf(path: Path): string {
    const entry = path[0] === 'indexes' ? pipeline.indexes[Number(path[1])] : undefined;
    return entry ? [entryName(entry), ...namesAt(pipeline, ownerOf(path))].join(' › ') : 'Settings';
  }

  const trigger = (
    <Button variant="ghost" aria-label={countOf(problems.length, 'problem')} className="px-2 text-fg [&_svg]:mt-0">
      <ToneIcon tone={hasErrors(problems) ? 'danger' : 'warning'} />
      <span>
        {problems.length} <span className="max-sm:hidden">{problems.length === 1 ? 'problem' : 'problems'}</span>
      </span>
    </Button>
  );
  return (
    <Menu trigger={trigger} className="w-96 wrap-anywhere">
      {problems.slice(0, MAX_LISTED).map(({ severity, message, path }, position) => (
        <MenuItem
          key={position}
          icon={<ToneIcon tone={severity === 'error' ? 'danger' : 'warning'} />}
          hint={placeOf(path)}
          onSelect={() => onShow(path)}
        >
          {message}
        </MenuItem>
      ))}
      {problems.length > MAX_LISTED && <MenuLabel>and {problems.length - MAX_LISTED} more</MenuLabel>}
    </Menu>
  );
}
