import fs from 'node:fs';
import { spawnCli } from '../tests/support/cli.ts';
import { runSnippet } from '../tests/support/feed.ts';
import { call } from '../tests/support/team.ts';
import { press } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { figure } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import { createCountBoard } from './support/wall.ts';

test('a script and a watched file change a board, until their key is revoked', async ({
  server,
  team,
  openAs,
}) => {
  const page = await openAs(team.owner);
  await press(page, 'Connect a script');
  await page.getByLabel('Name').fill('Readings');
  await press(page, 'Create dataset');
  const panel = page.getByRole('dialog', { name: 'Connect Readings' });
  await panel.getByLabel('Key name').fill('Sensor');
  await press(page, 'Create key');
  const key = await panel.getByLabel('Feed key').inputValue();
  await expect(panel).toContainText('Waiting for the first row');

  const dataset = /datasets\/([\w-]+)/.exec(page.url())![1];
  const board = await openAs(
    team.owner,
    `/boards/${await createCountBoard(team, 'Plant', dataset)}`,
  );
  const rows = figure(board, 'Rows');
  const snippet = (await panel.getByRole('region', { name: 'Snippet' }).textContent())!;

  await test.step('the pasted snippet turns the panel green', async () => {
    await runSnippet('sh', snippet);
    await expect(panel).toContainText('Connected');
    await expect(rows).toHaveText(/Rows\D*1\D*$/);
  });

  await test.step('a refused request is listed with its cause', async () => {
    await runSnippet('sh', snippet.replace('"value": 42', '"value": "high"'));
    await expect(panel.getByRole('table')).toContainText('"high" in column "value"');
    await expectAccessible(page);
  });

  const file = test.info().outputPath('readings.csv');
  const save = (count: number) =>
    fs.writeFileSync(file, `name,value\n${'boiler,70\n'.repeat(count)}`);
  save(20);
  const push = spawnCli(['push', file, '--watch', '--url', server.url, '--key', key]);

  await test.step('each save of a watched file shows', async () => {
    await expect(rows).toContainText('20');
    save(35);
    await expect(rows).toContainText('35');
  });

  await test.step('retention is set, and the key revoked', async () => {
    await panel.getByRole('tab', { name: 'Retention' }).click();
    await panel.getByLabel('Keep the last days').fill('1');
    await expect(panel).toContainText('No row goes now');
    await server.sql(
      `update private.record_versions set written_at = written_at - interval '3 days'`,
    );
    await panel.getByLabel('Keep the last days').fill('2');
    await expect(panel).toContainText('removes the oldest 35 rows');
    await panel.getByLabel('Keep the last days').clear();
    await panel.getByLabel('Keep the newest rows').fill('30');
    await expect(panel).toContainText('removes the oldest 5 rows');
    await expectAccessible(page);
    await press(page, 'Save retention');
    await expect(page.getByText('Retention saved')).toBeVisible();
    await runSnippet('sh', snippet);
    await expect(rows).toContainText('30');

    await panel.getByRole('tab', { name: 'Keys' }).click();
    await press(page, 'Revoke Sensor');
    await press(page, 'Revoke key');
    await expect(panel).toContainText('No keys');
    save(50);
    expect(await push.ended).toBe(1);
    await panel.getByRole('tab', { name: 'Set up' }).click();
    await expect(panel).toContainText('Not connected');
    await expect(panel).not.toContainText(key);
  });

  await test.step('the dead feed is marked, whatever is typed, and a viewer gets no key', async () => {
    await server.sql(`update private.datasets set delivered_at = now() - interval '190 minutes'`);
    await call(team.owner, 'update_dataset', { dataset, patch: { cadence_seconds: 3600 } });
    await call(team.owner, 'edit_records', { dataset, rows: [{ c2: 'typed' }] });
    await expect(rows).toContainText('31');
    await expect(rows).toContainText('no update for 3 h');

    const viewer = await openAs(await team.invite('Ben', 'viewer'), `/datasets/${dataset}?connect`);
    await expect(viewer.getByRole('dialog')).toContainText('Viewers cannot connect scripts');
    await viewer.goto('/');
    await expect(viewer.getByRole('table')).toContainText('Late: no update for 3 h');
  });
});
