import fs from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { ROOT } from '../tests/support/cli.ts';
import { call } from '../tests/support/team.ts';
import { figure } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import {
  addRow,
  createCountBoard,
  createShowcase,
  pairWall,
  rotatesThrough,
  stepTo,
} from './support/wall.ts';

const OFFLINE = /^Offline since \d\d:\d\d$/;

test('it rotates through an outage, catches up, and takes a new release only afterwards', async ({
  server,
  team,
  newBrowser,
}) => {
  const { dataset, sales, operations } = await createShowcase(team, 40);
  const tv = await newBrowser();
  await pairWall(team, tv, [operations, sales]);
  await rotatesThrough(tv, 2);
  await stepTo(tv, 'Sales');
  let loads = 0;
  tv.on('load', () => (loads += 1));

  await server.kill();
  await expect(tv.getByRole('alert')).toHaveText(OFFLINE);
  await stepTo(tv, 'Operations');
  await expect(tv.locator('figure img')).toBeVisible();
  await stepTo(tv, 'Sales');
  await expect(figure(tv, 'Rows')).toContainText('40');

  await tv.context().setOffline(true);
  await server.restart();
  await addRow(team, dataset);
  await tv.context().setOffline(false);
  await expect(figure(tv, 'Rows')).toContainText('41');
  await expect(tv.getByRole('alert')).toBeHidden();
  expect(loads).toBe(0);

  const release = path.join(server.dataDir, 'next-release');
  fs.cpSync(path.join(ROOT, 'dist/web'), release, { recursive: true });
  fs.appendFileSync(path.join(release, 'index.html'), '<!-- next release -->');
  await server.restart({ TALLYWALL_WEB: release });
  await expect.poll(() => loads).toBe(1);
  await rotatesThrough(tv, 2);
});

async function crashWorker(tv: Page) {
  const restarted = tv.waitForEvent('worker');
  await tv
    .workers()
    .at(-1)!
    .evaluate(() => void (self.postMessage = () => {}));
  await tv.clock.runFor(80_000);
  await restarted;
}

for (const hasRunner of [true, false]) {
  test.describe(() => {
    test.use({ hasRunner });
    test(`with${hasRunner ? '' : 'out'} a runner, it tells late data from a silent connection, and mends itself`, async ({
      server,
      team,
      newBrowser,
    }) => {
      const dataset = await team.createDataset(
        'Orders',
        { Total: 'number' },
        { rows: [[100], [200], [300], [400]] },
      );
      await createCountBoard(team, 'Sales', dataset);
      const tv = await newBrowser();
      const rows = figure(tv, 'Rows');
      await tv.clock.setSystemTime(Date.now() - 50 * 3_600_000);
      // The first worker cannot be fetched.
      await tv.context().route('**/dataset.worker*', (route) => route.abort(), { times: 1 });
      await pairWall(team, tv);
      await expect(rows).toContainText('4');

      await test.step('a dataset misses its cadence', async () => {
        await server.sql(
          `update private.datasets set updated_at = now() - interval '190 min' where true`,
        );
        await call(team.owner, 'update_dataset', { dataset, patch: { cadence_seconds: 3600 } });
        await expect(tv.getByRole('status')).toHaveText('Orders: no update for 3 h');
        await expect(rows.getByRole('img', { name: 'Late' })).toBeVisible();
        await expect(tv.getByRole('alert')).toBeHidden();
        await addRow(team, dataset);
        await expect(rows).toContainText('5');
        await expect(tv.getByRole('status')).toBeHidden();
      });

      await test.step('its worker crashes, if it has one', async () => {
        if (hasRunner) expect(tv.workers()).toEqual([]);
        else await crashWorker(tv);
        await addRow(team, dataset);
        await expect(rows).toContainText('6');
      });

      await test.step('the server stops answering, and closes nothing', async () => {
        await expect(tv.getByRole('alert')).toBeHidden();
        process.kill(server.pid(), 'SIGSTOP');
        await tv.clock.runFor(40_000);
        await expect(tv.getByRole('alert')).toHaveText(OFFLINE);
        await expect(rows).toContainText('6');
        process.kill(server.pid(), 'SIGCONT');
        await addRow(team, dataset);
        await expect(rows).toContainText('7');
        await expect(tv.getByRole('alert')).toBeHidden();
      });

      await test.step('its login is deleted', async () => {
        await server.sql('delete from auth.users where is_anonymous');
        await tv.clock.runFor(20_000);
        await addRow(team, dataset);
        await expect(rows).toContainText('8');
      });
    });
  });
}

test('its token expires while it sleeps', async ({ server, team, newBrowser }) => {
  const dataset = await team.createDataset(
    'Orders',
    { Total: 'number' },
    { rows: [[100], [200], [300], [400]] },
  );
  await createCountBoard(team, 'Sales', dataset);
  await server.restart({ TOKEN_SECONDS: '8' });
  const tv = await newBrowser();
  await pairWall(team, tv);
  await expect(figure(tv, 'Rows')).toContainText('4');

  // A paused debugger stops every timer, as sleep does.
  const devTools = await tv.context().newCDPSession(tv);
  await devTools.send('Debugger.enable');
  const asleep = new Promise((resolve) => devTools.once('Debugger.paused', resolve));
  await devTools.send('Debugger.pause');
  await asleep;
  const { token } = await server.signInAnonymously();
  const headers = { apikey: server.key, authorization: `Bearer ${token}` };
  const ask = async () => (await fetch(`${server.url}/rest/v1/screens`, { headers })).status;
  await expect.poll(ask, { message: 'a token newer than the screen’s expires' }).toBe(401);
  await addRow(team, dataset);
  await devTools.send('Debugger.resume');

  await expect(figure(tv, 'Rows')).toContainText('5');
  await addRow(team, dataset);
  await expect(figure(tv, 'Rows')).toContainText('6');
  await expect(tv.getByRole('alert')).toBeHidden();
});

test('on a static host it learns of a new release from the build', async ({
  server,
  team,
  newBrowser,
}) => {
  const tv = await newBrowser();
  const json = { supabaseUrl: server.url, supabaseKey: server.key };
  await tv.route('**/config.json', (route) => route.fulfill({ json }));
  await tv.clock.install();
  await pairWall(team, tv);

  await tv.route('**/release.json', (route) => route.fulfill({ json: { release: 'next' } }));
  let loads = 0;
  tv.on('load', () => (loads += 1));
  await expect(async () => {
    await tv.clock.fastForward('00:30');
    expect(loads).toBe(1);
  }).toPass();
});
