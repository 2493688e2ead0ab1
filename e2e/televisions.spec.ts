import { call } from '../tests/support/team.ts';
import { expect, test } from './support/fixtures.ts';
import { startTelevision } from './support/television.ts';
import { addRow, createShowcase } from './support/wall.ts';

/** Runs in the page: each widget in view, with its words, its marks and its figure's size. */
function readWidgets() {
  const all = Array.from(document.querySelectorAll('figure'));
  return all
    .filter((it) => !it.closest('[aria-hidden=true]'))
    .map((figure) => ({
      title: figure.getAttribute('aria-label'),
      words: figure.getAttribute('aria-busy') === 'true' ? 'busy' : figure.textContent,
      marks: figure.querySelectorAll('path, img').length,
      largest: Math.max(
        ...Array.from(figure.querySelectorAll('p, h2'), (it) =>
          Math.round(parseFloat(getComputedStyle(it).fontSize) / 4),
        ),
      ),
    }));
}

const readText = () => document.body.innerText;
const readCode = () => document.querySelector('[aria-label="Pairing code"]')?.textContent;

for (const [chromium, hasRunner] of [
  [102, true],
  [87, true],
  [87, false],
] as const) {
  test.describe(`Chromium ${chromium} ${hasRunner ? 'with' : 'without'} a runner`, () => {
    test.use({ hasRunner });

    test('draws what a current browser does, and follows a change', async ({
      server,
      team,
      newBrowser,
    }) => {
      const { owner, workspace } = team;
      await call(owner, 'update_workspace', { workspace, time_zone: 'Asia/Kolkata' });
      const { dataset, sales, operations } = await createShowcase(team);
      const current = await newBrowser({ viewport: { width: 1920, height: 1080 } });
      const tv = await startTelevision(chromium);

      async function expectAlike(name: string, title: string) {
        await expect(async () => {
          const expected = await current.evaluate(readWidgets);
          expect(expected.map((it) => it.title)).toContain(title);
          expect(expected.map((it) => it.words)).not.toContain('busy');
          expect(await tv.evaluate(readWidgets)).toEqual(expected);
        }).toPass({ timeout: 60_000 });
        await tv.screenshot(name);
      }

      try {
        const screens: string[] = [];
        await tv.goto(`${server.url}/wall`);
        await current.goto('/wall');
        expect(await tv.evaluate(() => navigator.userAgent)).toContain(`Chrome/${chromium}.`);
        for (const read of [() => tv.evaluate(readCode), () => current.evaluate(readCode)]) {
          await expect.poll(read).toBeTruthy();
          screens.push((await call(owner, 'pair_screen', { workspace, code: await read() })).id);
        }
        const show = async (board: string) => {
          for (const screen of screens)
            await call(owner, 'update_screen', { screen, playlist: [{ board, seconds: 3600 }] });
        };

        await show(operations);
        await expectAlike('wall-operations', 'Units by day');
        await show(sales);
        await addRow(team, dataset, { c2: 'North', c4: 10 });
        await expect.poll(() => tv.evaluate(readText)).toContain('601');
        await expectAlike('wall-sales', 'Revenue');

        if (hasRunner) {
          const { token } = await call(owner, 'create_share', { board: sales });
          await tv.goto(`${server.url}/share/${String(token)}`);
          await current.goto(`/share/${String(token)}`);
          await expectAlike('link', 'Revenue');
        }
        expect(tv.errors).toEqual([]);
      } finally {
        tv.stop();
      }
    });
  });
}

test('an older browser is told the minimum', async ({ newBrowser }) => {
  const page = await newBrowser();
  await page.addInitScript(() => (CSS.supports = () => false));
  await page.route('**/*.css', async (route) => {
    const body = await (await route.fetch()).text();
    await route.fulfill({ contentType: 'text/css', body: body.replaceAll('(inset:', '(unknown:') });
  });
  await page.goto('/wall');
  await expect(page.getByText('needs Chromium 87 or later')).toBeVisible();
  await expect(page.getByText('Waiting for the server')).toBeHidden();
});
