import { compact } from 'es-toolkit';
import type { Applied } from '@/lib/model/api/files';
import {
  changesNothing,
  describeRebuild,
  describeUnset,
  listChanges,
  listConsequences,
} from '@/lib/model/file/describe-applied';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { commandContext } from '@/lib/services/context';
import { applyFile } from '@/lib/services/files/apply-file';
import { EXIT, type ExitStatus } from '../exit-status';
import { describeChanges } from '../output/changes';
import { printProblems } from '../output/print-error';
import { emit, emitJson, printable } from '../output/terminal';
import { readText } from '../read-text';
import { withStore } from '../with-store';

const SIGNS = { added: '+', removed: '-', changed: '~', moved: '~' };

interface Options {
  dryRun?: boolean;
  changeConnections?: boolean;
  json?: boolean;
}

export async function apply(path: string, { dryRun, changeConnections, json }: Options): Promise<ExitStatus> {
  const text = await readText(path);
  // A bad file is refused before a local database is started for it.
  requirePipelineFile(text);
  const applied = await withStore('apply', (store) =>
    applyFile(commandContext(store), { text, dryRun, changeConnections }),
  );
  printProblems(applied.warnings, path);
  await (json ? emitJson(applied) : emit(printable(`${describe(applied).join('\n')}\n`)));
  return EXIT.success;
}

function describe(applied: Applied): string[] {
  const { pipeline, dryRun } = applied;
  const current = `"${pipeline.name}" is at version ${pipeline.version}.`;
  const unset = compact([describeUnset(applied)]);
  if (changesNothing(applied)) return [`No changes: ${current}`, ...unset];
  const consequences = listConsequences(applied);
  return [
    ...listChanges(applied).map(({ change, text }) => `${SIGNS[change]} ${text}`),
    '',
    ...consequences,
    ...(dryRun && consequences.length > 0 ? ['Applying it needs --change-connections.'] : []),
    ...unset,
    ...describeChanges({ indexes: applied.documents ?? [], costs: applied.costs.filter(({ exists }) => exists) }),
    describeRebuild(applied),
    dryRun ? 'This was a dry run: nothing was saved.' : `Saved: ${current}`,
  ];
}
