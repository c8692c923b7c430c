import type { Page } from '@playwright/test';
import { uniqueName } from '@/lib/local/testing';
import { startApp } from './support/app';
import { expectAccessible } from './support/axe';
import { ADMIN, expect, hydrated, SIGNED_OUT, test } from './support/test';

async function submitCredentials(page: Page, button: string, { email, password }: typeof ADMIN): Promise<void> {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: button }).click();
}

async function takeShownOnce(page: Page): Promise<string> {
  const text = await page.getByRole('dialog').locator('pre').innerText();
  await page.getByRole('button', { name: 'Done' }).click();
  return text;
}

test.describe('signed out', () => {
  test.use({ storageState: SIGNED_OUT });

  test('the printed link creates the first admin, once', async ({ page }) => {
    const app = await startApp('web');
    try {
      await page.goto(app.url);
      await expect(page.getByRole('heading', { name: 'Indexloom has no users yet' })).toBeVisible();

      await page.goto(app.setupLink);
      await expect(page.getByRole('heading', { name: 'Create the first admin' })).toBeVisible();
      await expectAccessible(page);
      await submitCredentials(page, 'Create admin', ADMIN);
      await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();

      await page.goto(app.setupLink);
      await expect(page.getByRole('heading', { name: 'This link does not work' })).toBeVisible();
      await expectAccessible(page);
      await page.goto(`${app.url}/absent`);
      await expect(page.getByText('There is no page here')).toBeVisible();
      await expectAccessible(page);
    } finally {
      await app.close();
    }
  });

  test('a page asks for a sign-in, and comes back after it', async ({ page, baseURL }) => {
    await page.goto('/settings?tab=keys');
    await submitCredentials(page, 'Sign in', { ...ADMIN, password: 'not the password' });
    await expect(page.getByText('The email or the password is wrong.')).toBeVisible();
    await expectAccessible(page);
    await submitCredentials(page, 'Sign in', ADMIN);
    await expect(page).toHaveURL('/settings?tab=keys');
    await hydrated(page);

    await page.getByRole('button', { name: /^Account:/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await expect(page).toHaveURL('/sign-in');

    // The same server under another name stands for another site.
    await page.goto(`/sign-in?next=//localhost:${new URL(baseURL!).port}/runs`);
    await submitCredentials(page, 'Sign in', ADMIN);
    await expect(page).toHaveURL('/');
  });

  test('pages run only their own scripts, and answer only to known names', async ({ page, request }) => {
    const policy = (await page.goto('/sign-in'))!.headers()['content-security-policy'];
    expect(policy).toMatch(/script-src 'nonce-[^']+' 'strict-dynamic'/);
    expect((await request.get('/sign-in')).headers()['content-security-policy']).not.toBe(policy);
    const blocked = page.waitForEvent('console', (message) => /Content Security Policy/i.test(message.text()));
    await page.evaluate(() =>
      document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="document.title=1">'),
    );
    await blocked;
    await expect(page).toHaveTitle(/Sign in/);

    expect((await request.get('/sign-in', { headers: { host: 'other.example.com' } })).status()).toBe(421);
    expect(await (await request.get('/api/v1/absent')).json()).toMatchObject({ code: 'not_found' });
  });
});

test('an invited viewer joins, sees no admin controls, changes their password and is removed', async ({
  page,
  browser,
}) => {
  const email = `${uniqueName('viewer')}@example.com`;
  await page.goto('/settings?tab=users');
  await expect(page.getByRole('row', { name: ADMIN.email }).first()).toBeVisible();
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.getByLabel('Email').fill(email);
  await page.getByRole('dialog').getByLabel('Role').click();
  await page.getByRole('option', { name: 'viewer' }).click();
  await page.getByRole('button', { name: 'Create link' }).click();
  const link = await takeShownOnce(page);
  await expect(page.getByRole('table', { name: 'Open invitations' })).toContainText(email);
  await expectAccessible(page);

  const guest = await browser.newPage({ storageState: SIGNED_OUT });
  await guest.goto(link);
  await guest.getByLabel('Password').fill('the first password');
  await guest.getByRole('button', { name: 'Join' }).click();
  await guest.waitForURL('/');
  await hydrated(guest);
  await guest.getByRole('link', { name: 'Settings' }).click();
  await guest.getByLabel('Current password').fill('the first password');
  await guest.getByLabel('New password').fill('the second password');
  await expect(guest.getByRole('tab', { name: /Users|API keys|Audit log/ })).toHaveCount(0);
  await guest.getByRole('button', { name: 'Change password' }).click();
  await expect(guest.getByText('Changed your password')).toBeVisible();

  await page.reload();
  await page.getByRole('button', { name: `Remove ${email}` }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText(email)).toHaveCount(0);
  await guest.getByRole('link', { name: 'Connections' }).click();
  await expect(guest.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  await guest.close();

  await page.getByRole('tab', { name: 'Account' }).click();
  await expect(page.getByLabel('Current password')).toBeVisible();
  await expectAccessible(page);
});

test('an API key is shown once, works until it is revoked, and leaves a trail', async ({ page, baseURL }) => {
  const name = `<b>${uniqueName('deploy')}</b>`;
  await page.goto('/settings');
  await page.getByRole('tab', { name: 'API keys' }).click();
  await expect(page).toHaveURL(/tab=keys/);
  await page.getByRole('button', { name: 'New key' }).click();
  await page.getByLabel('Name').fill(name);
  await page.getByRole('button', { name: 'Create key' }).click();
  const key = await takeShownOnce(page);
  const status = async (path: string) =>
    (await fetch(`${baseURL}/api/v1${path}`, { headers: { authorization: `Bearer ${key}` } })).status;

  expect([await status('/connections'), await status('/users')]).toEqual([200, 403]);
  await expect(page.getByRole('row', { name })).toBeVisible();
  await expect(page.getByText(key)).toHaveCount(0);
  await expectAccessible(page);

  await page.getByRole('button', { name: `Revoke ${name}` }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText(name)).toHaveCount(0);
  expect(await status('/connections')).toBe(401);

  await page.getByRole('tab', { name: 'Audit log' }).click();
  await page.getByLabel('Filter the audit log').fill(name);
  await expect(page.getByRole('row')).toHaveText([/When/, /key\.revoke/, /key\.create/]);
  await expectAccessible(page);
});
