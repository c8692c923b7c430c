import { compact } from 'es-toolkit';
import { applyFile, type Applied } from '@/lib/model/api/files';
import {
  changesNothing,
  describeRebuild,
  describeUnset,
  listChanges,
  listConsequences,
} from '@/lib/model/file/describe-applied';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { hasErrors } from '@/lib/model/problem';
import { withApp, type AppOptions } from '../app/app';
import { awaitServing } from '../await-rollout';
import { EXIT, type ExitStatus } from '../exit-status';
import { describeChanges } from '../output/changes';
import { printProblems } from '../output/print-error';
import { emit, emitJson, printable } from '../output/terminal';
import { readText } from '../read-text';

const SIGNS = { added: '+', removed: '-', changed: '~', moved: '~' };

interface Options extends AppOptions {
  wait?: boolean;
  dryRun?: boolean;
  changeConnections?: boolean;
  json?: boolean;
}

export async function apply(
  path: string,
  { dryRun, changeConnections, json, wait, ...options }: Options,
): Promise<ExitStatus> {
  const text = await readText(path);
  // A bad file is refused before a local database is started for it.
  requirePipelineFile(text);
  return withApp('apply', options, async (app) => {
    const applied = await app.call(applyFile, { body: { text, dryRun, changeConnections } });
    printProblems([...applied.warnings, ...applied.findings], path);
    await (json ? emitJson(applied) : emit(printable(`${describe(applied).join('\n')}\n`)));
    return wait ? awaitServing(app, applied, path) : EXIT.success;
  });
}

function describe(applied: Applied): string[] {
  const { pipeline, dryRun } = applied;
  const unfit =
    hasErrors(applied.findings) && 'The mapping does not fit the source, so its runs fail until that is mended.';
  const current = `"${pipeline.name}" is at version ${pipeline.version}.`;
  const unset = compact([describeUnset(applied), unfit]);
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
