import { CircleCheck, CircleDashed, Eraser } from 'lucide-react';
import { useContext, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '@/components/ui/menu';
import { ToneIcon } from '@/components/ui/notice';
import { entryName } from '@/lib/model/definition/pipeline';
import { namesAt, ownerOf } from '@/lib/model/edits/outline';
import type { Problem } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { hasErrors } from '@/lib/model/problem';
import { SourceCheckContext, useActions, useEditor } from './state/editor-context';
import { hasWaitingText } from './state/session';
import { WAITING_YAML } from './state/use-problems';

const MAX_LISTED = 50;
const WITHOUT_PROBLEMS = { checked: 'No problems', checking: 'Checking…', unchecked: 'Source not checked' };

export function ProblemsMenu({ onShow }: { onShow(problem: Problem): void }): ReactNode {
  const { pipeline, problems, yaml, boxes } = useEditor();
  const source = useContext(SourceCheckContext);
  const { dispatch } = useActions();
  if (problems.length === 0) {
    return (
      <span role="status" className="flex h-8 items-center gap-1.5 px-2 text-muted">
        {source === 'checked' ? <CircleCheck className="size-4 text-success" /> : <CircleDashed className="size-4" />}
        <span className="max-sm:sr-only sm:min-w-19">{WITHOUT_PROBLEMS[source]}</span>
      </span>
    );
  }

  function placeOf({ path, code }: Problem): string {
    if (code === WAITING_YAML) return 'YAML';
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
      {problems.slice(0, MAX_LISTED).map((problem, position) => (
        <MenuItem
          key={position}
          icon={<ToneIcon tone={problem.severity === 'error' ? 'danger' : 'warning'} />}
          hint={placeOf(problem)}
          onSelect={() => onShow(problem)}
        >
          {problem.message}
        </MenuItem>
      ))}
      {problems.length > MAX_LISTED && <MenuLabel>and {problems.length - MAX_LISTED} more</MenuLabel>}
      {hasWaitingText({ yaml, boxes }) && (
        <>
          <MenuSeparator />
          <MenuItem icon={<Eraser />} hint="Undo brings it back." onSelect={() => dispatch({ type: 'dropWaiting' })}>
            Drop the text that has errors
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
