import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './fingerprint.js';

/**
 * Bundles the command line and the worker into one file, and resolves to the executable that runs it.
 * @returns {Promise<string>}
 */
export async function bundleCommand() {
  const outfile = join(ROOT, 'dist/cli.js');
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['cli/main.ts'],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    write: false,
  });
  const text = outputFiles[0]?.text ?? '';
  if (text !== (await readFile(outfile, 'utf8').catch(() => undefined))) {
    // Renamed into place, since another process may be starting from it.
    const draft = `${outfile}.${process.pid}`;
    await mkdir(dirname(outfile), { recursive: true });
    await writeFile(draft, text);
    await rename(draft, outfile);
  }
  return join(ROOT, 'bin/indexloom.js');
}
