import type { Applied } from '@/lib/model/api/files';
import { changesNothing, describeRebuild, listChanges } from '@/lib/model/file/describe-applied';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { commandContext } from '@/lib/services/context';
import { applyFile } from '@/lib/services/files/apply-file';
import { EXIT, type ExitStatus } from '../exit-status';
import { printProblems } from '../output/print-error';
import { emit, emitJson, printable } from '../output/terminal';
import { readText } from '../read-text';
import { withStore } from '../with-store';

const SIGNS = { added: '+', removed: '-', changed: '~', moved: '~' };

export async function apply(path: string, { dryRun, json }: { dryRun?: boolean; json?: boolean }): Promise<ExitStatus> {
  const text = await readText(path);
  // A bad file is refused before a local database is started for it.
  requirePipelineFile(text);
  const applied = await withStore('apply', (store) => applyFile(commandContext(store), { text, dryRun }));
  printProblems(applied.warnings, path);
  await (json ? emitJson(applied) : emit(printable(`${describe(applied).join('\n')}\n`)));
  return EXIT.success;
}

function describe(applied: Applied): string[] {
  const { pipeline, dryRun } = applied;
  const current = `"${pipeline.name}" is at version ${pipeline.version}.`;
  if (changesNothing(applied)) return [`No changes: ${current}`];
  return [
    ...listChanges(applied).map(({ change, text }) => `${SIGNS[change]} ${text}`),
    '',
    describeRebuild(applied),
    dryRun ? 'This was a dry run: nothing was saved.' : `Saved: ${current}`,
  ];
}
