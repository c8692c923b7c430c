import { dirname, resolve } from 'node:path';
import { overrideVariable, resolveConnection } from '@/lib/model/connections/resolve';
import { splitSecrets } from '@/lib/model/connections/secrets';
import type { PipelineFile } from '@/lib/model/definition/pipeline';
import { describeNote, printImport, type ImportEngine, type ImportTool } from '@/lib/model/import/conversion';
import { schemaPathsOf } from '@/lib/model/import/flusso/convert-flusso';
import { hasErrors } from '@/lib/model/problem';
import { convertFiles } from '@/lib/services/import/convert-files';
import { EXIT, type ExitStatus } from '../exit-status';
import { printProblems } from '../output/print-error';
import { emit, say } from '../output/terminal';
import { readText } from '../read-text';

export async function importFile(
  tool: ImportTool,
  path: string,
  { source: url, name, engine }: { source?: string; name?: string; engine?: ImportEngine },
): Promise<ExitStatus> {
  const files = [{ name: path, text: await readText(path) }];
  for (const schema of tool === 'flusso' ? schemaPathsOf(files[0]!) : []) {
    files.push({ name: schema, text: await readText(resolve(dirname(path), schema)) });
  }
  const source = url === undefined ? undefined : resolveConnection('--source', { type: 'postgres', url }, {});
  const { file, notes } = await convertFiles({ tool, files, name, engine }, source);
  const { text, problems, notes: listed } = printImport(source?.url ? withSourceUrl(file, source.url) : file, notes);

  await emit(text);
  for (const note of listed) say(note.kind === 'differs' ? 'info' : 'warning', describeNote(note));
  printProblems(problems);
  return hasErrors(problems) ? EXIT.failure : EXIT.success;
}

/** Fills in an address that the tool's files did not give, unless it holds a password. */
function withSourceUrl(file: PipelineFile, url: string): PipelineFile {
  const name = file.pipeline.source;
  const source = file.connections?.[name];
  const isOpen =
    source?.type === 'postgres' && typeof source.url === 'object' && source.url.env === overrideVariable(name, 'url');
  return isOpen && !splitSecrets({ type: 'postgres', url }).secrets.url
    ? { ...file, connections: { ...file.connections, [name]: { ...source, url } } }
    : file;
}
