import { once } from 'node:events';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import type { Page } from '@playwright/test';
import { privateAuthority } from '@/lib/destinations/testing/private-authority';
import { freePort, uniqueName } from '@/lib/local/testing';
import { listKeys } from '@/lib/model/api/access';
import { startApp } from './support/app';
import { expectAccessible } from './support/axe';
import { ADMIN, expect, forgetSession, hydrated, SIGNED_OUT, test } from './support/test';

async function submitCredentials(page: Page, button: string, { email, password }: typeof ADMIN): Promise<void> {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: button }).click();
}

async function takeShownOnce(page: Page): Promise<string> {
  await page.getByRole('button', { name: 'Done' }).waitFor();
  // A stray click beside the dialog must not close it.
  await page.mouse.click(5, 5);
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

  test('behind an HTTPS proxy, links, the cookie and redirects keep to the public address', async ({ browser }) => {
    const port = await freePort();
    const origin = `https://localhost:${port}`;
    const app = await startApp('web', { INDEXLOOM_PUBLIC_URL: origin });
    const inner = `127.0.0.1:${app.port}`;
    // As nginx does by default, it sends the app's own address as the Host.
    const proxy = createServer(await privateAuthority(), (request, response) => {
      const options = { method: request.method, headers: { ...request.headers, host: inner } };
      const forwarded = forward(`http://${inner}${request.url}`, options, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
      );
      request.pipe(forwarded.on('error', () => response.destroy()));
    }).listen(port, '127.0.0.1');
    await once(proxy, 'listening');
    const page = await browser.newPage({ baseURL: origin, ignoreHTTPSErrors: true });
    try {
      await page.goto(app.setupLink);
      await hydrated(page);
      await submitCredentials(page, 'Create admin', ADMIN);
      await expect(page).toHaveURL(`${origin}/`);
      await forgetSession(page);

      await page.goto('/settings?tab=users');
      await hydrated(page);
      await submitCredentials(page, 'Sign in', ADMIN);
      await expect(page).toHaveURL(`${origin}/settings?tab=users`);
      expect(await page.context().cookies()).toMatchObject(Array(2).fill({ secure: true, httpOnly: true }));
      await hydrated(page);
      await page.getByRole('button', { name: 'Invite' }).click();
      await page.getByLabel('Email').fill('guest@example.com');
      await page.getByRole('button', { name: 'Create link' }).click();
      expect(await takeShownOnce(page)).toContain(`${origin}/invite?token=`);
    } finally {
      await page.close();
      proxy.close().closeAllConnections();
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

test('an invited viewer joins, changes their password, is promoted, and is demoted and removed with their keys', async ({
  page,
  browser,
  api,
}) => {
  const email = `${uniqueName('viewer')}@example.com`;
  await page.goto('/settings?tab=users');
  await expect(page.getByRole('row', { name: ADMIN.email }).first()).toBeVisible();
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.getByLabel('Email').fill(email);
  await page.getByRole('dialog').getByLabel('Role').click();
  await page.getByRole('option', { name: 'viewer' }).click();
  await page.getByRole('button', { name: 'Create link' }).dblclick();
  const link = await takeShownOnce(page);
  await expect(page.getByRole('table', { name: 'Open invitations' })).toContainText(email);
  await expect(page.getByRole('row', { name: email })).toHaveCount(1);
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
  async function giveRole(name: string): Promise<void> {
    await page.getByLabel(`Role of ${email}`).click();
    await page.getByRole('option', { name }).click();
  }
  await giveRole('admin');
  await guest.getByRole('tab', { name: 'API keys' }).click();
  await guest.getByRole('button', { name: 'New key' }).click();
  await guest.getByLabel('Name').fill(`made by ${email}`);
  await guest.getByRole('button', { name: 'Create key' }).click();
  await takeShownOnce(guest);

  const made = page.getByRole('list', { name: 'Keys made with this access' });
  await giveRole('editor');
  await expect(made).toContainText(`made by ${email}`);
  await expectAccessible(page);
  await page.getByLabel(/^Also revoke/).uncheck();
  await page.getByRole('button', { name: 'Change role' }).click();
  await page.getByRole('button', { name: `Remove ${email}` }).click();
  await expect(made).toContainText(`made by ${email}`);
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('row', { name: email })).toHaveCount(0);
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(JSON.stringify(await api(listKeys))).not.toContain(email);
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
