import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

const TOAST = '[data-sonner-toast]';

async function expectNoFindings(page: Page, narrow: (axe: AxeBuilder) => AxeBuilder): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = narrow(new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] }));
    // Only colours differ between the themes.
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    expect(serious, `${page.url()} in the ${colorScheme} theme`).toEqual([]);
  }
}

/** Fails on any serious finding in the page as it stands, in either theme. A toast could leave halfway through. */
export async function expectAccessible(page: Page): Promise<void> {
  await expectNoFindings(page, (axe) => axe.exclude(TOAST));
}

/** The same for the toast with this text, which stays while the pointer is on it. */
export async function expectAccessibleToast(page: Page, text: string): Promise<void> {
  const toast = page.locator(TOAST).filter({ hasText: text });
  await toast.hover();
  await expectNoFindings(page, (axe) => axe.include(TOAST));
  await expect(toast).toBeVisible();
  await page.mouse.move(0, 0);
}
