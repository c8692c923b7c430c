import type { Page } from '@playwright/test';
import { freePort } from '@/lib/local/testing';
import { apiClient, createFirstAdmin, signIn } from '@/lib/local/testing/api-client';
import { inviteUser } from '@/lib/model/api/access';
import { startIdentityProvider } from '@/lib/services/access/testing/identity-provider';
import { startApp } from './support/app';
import { expectAccessible } from './support/axe';
import { shoot } from './support/shoot';
import { ADMIN, expect, forgetSession, SIGNED_OUT, test } from './support/test';

test.use({ storageState: SIGNED_OUT });

async function signInAtProvider(page: Page, account: string): Promise<void> {
  await page.getByRole('link', { name: /with single sign-on/ }).click();
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: 'Allow' }).click();
}

test('single sign-on admits users and the invited, tells others why not, and is not needed for a password', async ({
  page,
}) => {
  // Under another name than the provider's, so that the browser treats the two as different sites.
  const port = await freePort();
  const origin = `http://localhost:${port}`;
  const provider = await startIdentityProvider(origin);
  const app = await startApp('web', { ...provider.env, INDEXLOOM_PUBLIC_URL: origin }, port);
  try {
    await createFirstAdmin(app);
    const api = apiClient(origin, await signIn(origin));
    const refusal = page.getByRole('main').getByRole('alert');

    await page.goto(`${origin}/settings?tab=audit`);
    await shoot(page, 'sign-in');
    await signInAtProvider(page, 'stranger@example.com');
    await expect(refusal).toContainText('stranger@example.com is not a user, and has no open invitation.');
    await expectAccessible(page);
    await shoot(page, 'sign-in-refused');

    // The provider remembers the stranger, and asks again all the same.
    await signInAtProvider(page, ADMIN.email);
    await expect(page).toHaveURL(`${origin}/settings?tab=audit`);
    await expect(page.getByRole('row')).toContainText([/user\.sign_in/, /user\.refuse.*stranger@example\.com/]);
    await shoot(page, 'audit');

    await forgetSession(page);
    const { url } = await api(inviteUser, { body: { email: 'guest@example.com', role: 'viewer' } });
    await page.goto(url);
    await expect(page.getByText('You are invited as viewer.')).toBeVisible();
    await shoot(page, 'invitation');
    await signInAtProvider(page, 'guest@example.com');
    await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
    await page.goto(`${origin}/settings`);
    await expect(page.getByText('You have none, since you joined by single sign-on.')).toBeVisible();
    await expect(page.getByRole('tab')).toHaveText(['Account']);
    await shoot(page, 'account');

    await forgetSession(page);
    provider.close();
    await page.goto(`${origin}/sign-in`);
    await page.getByLabel('Email').fill(ADMIN.email);
    await page.getByLabel('Password').fill(ADMIN.password);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
    expect(app.output()).toContain('Single sign-on failed: stranger@example.com');
    expect(app.output()).not.toContain(provider.env.INDEXLOOM_OIDC_CLIENT_SECRET);
  } finally {
    provider.close();
    await app.close();
  }
});
