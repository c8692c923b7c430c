import { uniqBy } from 'es-toolkit';
import { CircleDashed, Timer, Zap, type LucideIcon } from 'lucide-react';
import { useContext, type ReactNode } from 'react';
import { patrolMs } from '@/lib/model/definition/pipeline';
import { startsWith } from '@/lib/model/edits/at-path';
import { fieldsAt } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { hasErrors } from '@/lib/model/problem';
import { tableId } from '@/lib/model/suggestions/table-names';
import { SourceCheckContext, useEditor } from '../state/editor-context';
import { useTablesNamed } from '../state/use-catalog';
import { describeObstacles, needsCheck, obstaclesOf, tablesRead } from './freshness';

/** Says "at once" only when the catalog, and where it matters the source's check, have shown nothing against it. */
export function FreshnessLine({ path }: { path: Path }): ReactNode {
  const { pipeline, problems } = useEditor();
  const check = useContext(SourceCheckContext);
  const names = uniqBy(tablesRead(pipeline, path), tableId);
  const tables = useTablesNamed(names);
  if (tables.some(({ engine }) => engine))
    return <Line icon={Timer}>Stays fresh by scheduled incremental runs, since an index has no log.</Line>;
  const obstacles = obstaclesOf(pipeline, path, tables, problems);

  if (obstacles.length > 0) {
    const lead = patrolMs(pipeline) > 0 ? 'Stays fresh by the patrol.' : 'Goes stale, since the patrol is off.';
    return (
      <Line icon={Timer}>
        <span className="font-medium">{lead}</span> {describeObstacles(obstacles)}
      </Line>
    );
  }
  // The check of an index stops at its errors, before it judges what can be followed.
  const judged = check === 'checked' && !hasErrors(problems.filter((each) => startsWith(each.path, path.slice(0, 2))));
  if (tables.length < names.length || (needsCheck(pipeline, path) && !judged))
    return <Line icon={CircleDashed}>How it stays fresh is not known until the source has checked it.</Line>;
  return (
    <Line icon={Zap}>
      Stays fresh at once under live sync{names.length > 1 && ', unless preflight warns of a replica identity'}.
      {fieldsAt(pipeline, path).length > 0 && ' A field inside it may differ.'}
    </Line>
  );
}

function Line({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <p role="note" aria-label="Freshness" className="flex shrink-0 gap-1.5 border-t px-4 py-1.5 text-xs text-muted">
      <Icon className="mt-0.5 size-3 shrink-0" />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </p>
  );
}
