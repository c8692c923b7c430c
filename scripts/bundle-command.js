import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './fingerprint.js';

const DIST = join(ROOT, 'dist');

/**
 * Bundles the command line and the worker, and resolves to the executable that runs them. Each command is a chunk of
 * its own, so that it loads only the libraries that it uses.
 * @param {{ prune?: boolean }} [options] `prune` removes earlier builds' chunks, which a running process may need.
 * @returns {Promise<string>}
 */
export async function bundleCommand({ prune = false } = {}) {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: { cli: 'cli/main.ts' },
    outdir: DIST,
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    write: false,
  });
  await mkdir(DIST, { recursive: true });
  // Another process may be starting from here, so each file appears whole, and the entry after its chunks.
  const isEntry = (/** @type {{ path: string }} */ { path }) => Number(path === join(DIST, 'cli.js'));
  for (const { path, text } of outputFiles.toSorted((a, b) => isEntry(a) - isEntry(b))) {
    if (text === (await readFile(path, 'utf8').catch(() => undefined))) continue;
    await writeFile(`${path}.${process.pid}`, text);
    await rename(`${path}.${process.pid}`, path);
  }
  for (const name of prune ? await readdir(DIST) : []) {
    if (!outputFiles.some(({ path }) => path === join(DIST, name))) await rm(join(DIST, name));
  }
  return join(ROOT, 'bin/indexloom.js');
}
