import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

/** All that a theme can change. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** Runs axe on what the page shows now, in both themes. */
export async function expectAccessible(page: Page): Promise<void> {
  // Loading axe takes longer than running it, so a page gets it once.
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    const faults = await page.evaluate(
      async (runOnly) => {
        const { violations } = await globalThis.axe.run({ resultTypes: ['violations'], ...(runOnly && { runOnly }) });
        return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`);
      },
      colorScheme === 'light' && COLOUR_RULES,
    );
    expect(faults, `in the ${colorScheme} theme`).toEqual([]);
  }
}
