import type { Page } from '@playwright/test';

/** With TEST_SCREENSHOTS set to a folder, saves the page there at three widths and in both themes. */
export async function shoot(page: Page, name: string): Promise<void> {
  const [folder, size] = [process.env.TEST_SCREENSHOTS, page.viewportSize()!];
  if (!folder) return;
  for (const [width, colorScheme] of [
    [1440, 'light'],
    [1280, 'dark'],
    [390, 'light'],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 1200 });
    await page.screenshot({ path: `${folder}/${name}-${width}.png` });
  }
  await page.setViewportSize(size);
}
