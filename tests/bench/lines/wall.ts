import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { pairWall } from '../../../e2e/support/wall.ts';
import { ROOT } from '../../support/cli.ts';
import { boardPaintedAt } from '../support/boards.ts';
import type { Samples } from '../support/report.ts';
import { FEW_ROWS, type Stage } from '../support/stage.ts';

const BUDGET_BYTES = 300_000;

/** Every script, workers' too, that a screen fetches to pair and to show the twelve widgets. */
export async function wall(stage: Stage, samples: Samples) {
  const board = await stage.published(FEW_ROWS);
  // A tab of Playwright's own making, since this one's traffic is to be recorded.
  const page = await (await stage.browser()).page.context().newPage();
  const scripts = new Set<string>();
  page.context().on('request', (request) => {
    const { pathname } = new URL(request.url());
    if (pathname.endsWith('.js')) scripts.add(pathname);
  });
  await pairWall(stage.team, page, [board.id]);
  await boardPaintedAt(page, board.totals);
  await page.waitForLoadState('networkidle');

  const sizes = [...scripts].map(
    (script) => gzipSync(fs.readFileSync(path.join(ROOT, 'dist/web', script))).length,
  );
  samples.add(
    {
      work: 'JavaScript that a wall screen loads, gzipped',
      reference: 'Budget',
      unit: 'bytes',
      target: { atMost: 1 },
      anyDatabase: true,
    },
    sizes.reduce((sum, size) => sum + size),
    BUDGET_BYTES,
  );
}
