import { expect } from '@playwright/test';
import { cell, chooseFromColumnMenu, columnCells } from '../../../e2e/support/grid.ts';
import { paintedAt } from '../support/browser.ts';
import { counted, timed } from '../support/measure.ts';
import { keyOf, ordersFile } from '../support/orders.ts';
import type { Samples } from '../support/report.ts';
import type { Stage } from '../support/stage.ts';

const keyCell = (row: number) => `[aria-rowindex="${row + 1}"] [aria-colindex="2"]`;

/** Doubles the keyed dataset, since browsers cap an element's height well below that many rows. */
export async function grid(stage: Stage, samples: Samples) {
  const dataset = await stage.keyed();
  const rows = stage.file.rows * 2;
  const { data } = await stage.team.owner
    .from('datasets')
    .select('row_count')
    .eq('id', dataset)
    .single();
  await stage.push(ordersFile(rows - data!.row_count, data!.row_count + 1), dataset);

  const { page } = await stage.browser(stage.colleague);
  await page.goto(`/datasets/${dataset}`);
  await paintedAt(page, keyCell(1), keyOf(1));

  const scroller = page.getByRole('grid').locator('..');
  const scroll = await timed(async () => {
    await scroller.evaluate((it) => it.scrollTo(0, it.scrollHeight));
    await paintedAt(page, keyCell(rows), keyOf(rows));
  });
  await expect(cell(page, rows, 1)).toBeInViewport();

  await scroller.evaluate((it) => it.scrollTo(0, 0));
  const sort = await timed(async () => {
    await chooseFromColumnMenu(page, 'Order', 'Sort descending');
    await paintedAt(page, keyCell(1), keyOf(rows));
  });

  await chooseFromColumnMenu(page, 'Order', 'Stop sorting');
  await paintedAt(page, keyCell(1), keyOf(1));
  const search = await timed(async () => {
    await page.getByLabel('Search rows').fill(keyOf(rows));
    await paintedAt(page, keyCell(1), keyOf(rows));
  });
  await expect(columnCells(page, 1)).toHaveText([keyOf(rows)]);

  const times = [scroll, sort, search].map((ms) => `${(ms / 1000).toFixed(1)} s`);
  samples.pass(
    `Grid: scroll to, sort to the top and search for the last of ${counted(rows)} rows`,
    times.join(', '),
  );
}
