// `npm run check-install [tarball] [git]`: installs the package into an empty folder and uses it as a newcomer would.
import assert from 'node:assert/strict';
import { chmod, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '@/lib/local/package-root';
import { freePort } from '@/lib/local/ports';
import { runProgram } from '@/lib/local/programs';
import { apiClient, createFirstAdmin, signIn } from '@/lib/local/testing/api-client';
import { launch } from '@/lib/local/testing/app';
import { runSample, searchSample } from '@/lib/local/testing/sample';
import { omitBy } from 'es-toolkit';

// `npm run` passes its settings on, among them the folder to install into.
const env = omitBy(process.env, (_, name) => /^npm_(config_(local_)?prefix|package_|lifecycle_)/.test(String(name)));

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await runProgram(program, args, { cwd, env: env as NodeJS.ProcessEnv, maxBuffer: Infinity })).stdout.trim();
}

/** What to give `npm install`. The git URL holds what is committed, and the tarball what is in the checkout. */
const SOURCES: Record<string, (folder: string) => Promise<string>> = {
  tarball: async (folder) => join(folder, await run(PACKAGE_ROOT, 'npm', 'pack', '-s', '--pack-destination', folder)),
  git: async () => `git+${pathToFileURL(PACKAGE_ROOT)}`,
};

async function assertPageLoads(url: string, cookie: string): Promise<void> {
  const page = await fetch(url, { headers: { cookie }, redirect: 'manual' });
  assert.equal(page.status, 200, url);
  const assets = new Set((await page.text()).match(/\/_next\/static\/[^"\\]+/g));
  assert.ok(assets.size > 0, `${url} names no script or style`);
  for (const path of assets) assert.equal((await fetch(new URL(path, url), { method: 'HEAD' })).status, 200, path);
}

async function tryOut(project: string, home: string): Promise<void> {
  const executable = join(project, 'node_modules/.bin/indexloom');
  const app = launch(executable, ['start', '--port', String(await freePort())], { INDEXLOOM_HOME: home }, project);
  try {
    const url = await createFirstAdmin(app);
    const cookie = await signIn(url);
    await assertPageLoads(`${url}/pipelines`, cookie);
    const { status, counts, error } = await runSample(apiClient(url, cookie));
    assert.deepEqual({ status, written: counts.written, error }, { status: 'succeeded', written: 2925, error: null });
    assert.equal((await searchSample(home, 'Yamakaze'))[0]?.brand.name, 'Yamakaze');
  } catch (error) {
    console.error(app.output());
    throw error;
  } finally {
    await app.stop();
  }
}

async function checkInstall(source: (folder: string) => Promise<string>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'indexloom-install-'));
  const project = join(folder, 'project');
  try {
    await chmod(folder, 0o755);
    await mkdir(project);
    await run(project, 'npm', 'init', '--yes');
    await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await source(folder));
    await run(folder, 'touch', 'installed');
    await tryOut(project, join(folder, 'home'));
    assert.equal(await run(folder, 'find', 'project', '-newer', 'installed'), '', 'It wrote into its install folder');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SOURCES)) {
  const source = new Map(Object.entries(SOURCES)).get(name);
  assert.ok(source, `Choose from: ${Object.keys(SOURCES).join(', ')}`);
  await checkInstall(source);
  console.log(`Installed from the ${name}, started, signed in, and loaded the sample shop into Meilisearch.`);
}
