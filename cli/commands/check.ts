import { countOf } from '@/lib/model/format';
import { hasErrors } from '@/lib/model/problem';
import type { PreflightCheck } from '@/lib/model/runs/preflight';
import type { RunMode } from '@/lib/model/runs/run';
import { checkPipeline } from '@/lib/services/files/check-pipeline';
import { connectionNames, resolveSource } from '@/lib/services/files/connections';
import { checkMode } from '@/lib/services/live/check-mode';
import { EXIT, type ExitStatus } from '../exit-status';
import type { GivenFile } from '../lazily';
import { printProblems } from '../output/print-error';
import { emit, emitJson, say } from '../output/terminal';
import { withConnections } from '../with-connections';

interface Options {
  mode: RunMode;
  fix?: boolean;
  json?: boolean;
}

export function check({ path, file }: GivenFile, { mode, fix, json }: Options): Promise<ExitStatus> {
  const { pipeline } = file.value;
  return withConnections(file, connectionNames(pipeline), async (connections, store) => {
    // Verify only reads, so it may look at anyone's index.
    const findings = await checkPipeline(pipeline, connections, mode === 'verify' ? undefined : store);
    const problems = file.locate(findings.problems);
    for (const line of findings.passed) say('ok', line);
    printProblems(problems, path);

    // What a mode needs follows from the mapping, so a broken one is mended first. A destination may be down.
    const isMapped = !hasErrors(findings.problems.filter(({ path }) => path[0] !== 'destinations'));
    const preflight = isMapped
      ? await checkMode({ source: resolveSource(pipeline, connections), pipeline, mode, fix })
      : [];
    for (const { status, message, remedy } of preflight) say(status === 'failed' ? 'error' : status, message, remedy);

    const severities = [...problems.map(({ severity }) => severity), ...preflight.map(({ status }) => status)];
    const errors = severities.filter((severity) => severity === 'error' || severity === 'failed').length;
    const warnings = severities.filter((severity) => severity === 'warning').length;
    await (json ? emitJson({ ok: errors === 0, mode, problems, preflight }) : printSql(preflight, fix));
    const verdict = errors > 0 ? countOf(errors, 'error') : `"${pipeline.name}" is ready for ${mode} runs`;
    console.error(`\n${verdict}${warnings > 0 ? `, with ${countOf(warnings, 'warning')}` : ''}.`);
    return errors > 0 ? EXIT.failure : EXIT.success;
  });
}

/** Alone on standard output, so that it can be handed to whoever owns the database. */
async function printSql(preflight: PreflightCheck[], fixed?: boolean): Promise<void> {
  const needed = preflight.filter(({ status, sql }) => status !== 'ok' && sql);
  if (needed.length === 0) return;
  const offer = !fixed && needed.some(({ fixable }) => fixable) ? '; --fix runs what it can' : '';
  console.error(`\nThe SQL that is still needed${offer}:`);
  await emit(`${needed.map(({ sql }) => sql).join('\n')}\n`);
}
