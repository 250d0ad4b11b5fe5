import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { test } from './lab.ts';

/** The texts in figures that cover one another, or that stick out at the sides. */
function crowdedTexts(page: Page): Promise<string[]> {
  return page.locator('main svg:has(text)').evaluateAll((figures) =>
    figures.flatMap((figure) => {
      const frame = figure.getBoundingClientRect();
      const texts = [...figure.querySelectorAll('text')].map((text) => ({
        words: text.textContent,
        box: text.getBoundingClientRect(),
      }));
      return texts.flatMap(({ words, box }, index) => {
        const covered = texts.slice(0, index).find(({ box: other }) => {
          const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
          const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
          return across > 1 && down > 2;
        });
        if (covered) return [`"${words}" covers "${covered.words}"`];
        return box.left < frame.left - 1 || box.right > frame.right + 1 ? [`"${words}" is cut off`] : [];
      });
    }),
  );
}

test('no screen has crowded text or an accessibility violation, in light or dark', async ({ lab, page }) => {
  async function inspect(...schemes: ('light' | 'dark')[]) {
    await lab.settled();
    await expect.poll(() => crowdedTexts(page)).toEqual([]);
    for (const colorScheme of schemes) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
    }
  }

  await inspect();
  await lab.choose('Examples', 'A crowded NB-IoT cell');
  await expect(page.getByLabel('Device shown')).toBeVisible();
  await lab.diagram.getByText('ServerHello').first().dispatchEvent('click');
  await lab.show('Journey');
  await expect(lab.details).toContainText(/On the link: \d+ frames/i);
  await inspect('light', 'dark');
  await page.keyboard.press('Escape');
  for (const view of ['Network', 'Channel']) {
    await lab.show(view);
    await inspect();
  }
  await lab.show('Energy');
  await lab.show('Text');
  await expect(page.getByLabel('Scenario text')).toBeVisible();
  await inspect('light');

  await lab.choose('Examples', 'Signatures under loss');
  await expect(page.getByText(/^Finished/)).toBeVisible();
  await inspect('dark');
});
