import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

export const AGREED = /[1-9]\d*, same on both sides/;

export const card = (page: Page, id = 1) => page.getByRole('region', { name: `Board ${id}`, exact: true });
export const boardRow = (page: Page, id = 1) => page.getByRole('row', { name: `Board ${id}:` });

/** Nothing is cut off at the sides, and axe finds nothing in either theme. */
export async function expectPresentable(page: Page): Promise<void> {
  const clipped = await page
    .locator('main, .board-page :is(h2, h3, button, .card, .row, .board-table), dialog')
    .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent));
  expect(clipped).toEqual([]);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    // The rest of the frame has its own test, and would triple the time.
    const { violations } = await new AxeBuilder({ page }).include('.board-page').analyze();
    expect(violations.map(({ id, nodes }) => `${colorScheme}, ${id}: ${nodes[0]?.html}`)).toEqual([]);
  }
}
