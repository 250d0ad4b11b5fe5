import { expect } from '@playwright/test';
import { test } from './lab.ts';

test('a look-up finds its key until every holder of the record is switched off', async ({ lab, page }) => {
  await lab.choose('Examples', 'QUPKIoT over a Kademlia DHT');
  await lab.show('DHT');
  const figure = page.getByRole('region', { name: 'Views of the run' }).getByRole('figure');
  await expect(figure).toContainText(/^Device asked \d+ nodes and found the key in \d hops/);
  await expect(figure).toContainText('Device’s buckets');

  await page.getByLabel('Look-up shown').selectOption({ label: 'Look-up 2: Server' });
  await expect(figure).toContainText('Server’s buckets');

  const holders = page.getByRole('switch', { name: 'holds the record', checked: true });
  for (let left = 4; left > 0; left--) {
    await expect(holders).toHaveCount(left);
    await expect(figure).toContainText('found the key');
    await holders.first().click();
  }
  await expect(figure).toContainText(/Server asked \d+ nodes and gave up/);
  await expect(lab.verdict).toContainText(/key not found/i);

  await lab.button('Switch 4 nodes on').click();
  await expect(figure).toContainText('found the key');
});
