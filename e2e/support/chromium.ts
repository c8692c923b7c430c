import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findPrograms, runProgram } from '@/lib/local/programs';
import { installWithApt } from '@/lib/local/testing/apt';

/** Playwright's usual headless browser, which needs a third less processor time than the whole one. */
const SHELL = 'chromium-headless-shell';
const NAMES = [SHELL, 'chromium', 'chromium-browser', 'google-chrome'];

function onPath(): string | undefined {
  // Ubuntu's chromium is a link to the snap launcher, which goes by the name that it was called by.
  return NAMES.flatMap((name) => findPrograms(name)).find((path) => !path.endsWith('/snap'));
}

/** A setting, then PATH, then apt as root, otherwise Playwright's own download. */
export async function provideChromium(): Promise<string> {
  // Ubuntu has apt, but not this package.
  const fromApt = () => installWithApt(SHELL).then(onPath, (error: Error) => console.error(error.message));
  const found = process.env.TEST_CHROMIUM || onPath() || (await fromApt());
  if (found) return found;
  if (!existsSync(chromium.executablePath())) {
    console.error('Downloading Chromium');
    await runProgram('npx', ['playwright', 'install', '--no-shell', 'chromium']);
  }
  return chromium.executablePath();
}
