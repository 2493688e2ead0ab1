import { figure } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import { addRow, createCountBoard } from './support/wall.ts';

test('a browser left open across a restore shows the restored data, and stays live', async ({
  server,
  team,
  openAs,
}) => {
  const rows = Array.from({ length: 700 }, (_, amount) => [amount]);
  const dataset = await team.createDataset('Orders', { Amount: 'number' }, { rows });
  const page = await openAs(
    team.owner,
    `/boards/${await createCountBoard(team, 'Sales', dataset)}`,
  );
  const archive = test.info().outputPath('backup.tar.gz');
  expect(await server.cli(['backup', archive])).toMatchObject({ code: 0 });

  await addRow(team, dataset);
  await addRow(team, dataset);
  await expect(figure(page, 'Rows')).toContainText('702');

  expect(await server.cli(['restore', archive, '--force'])).toMatchObject({ code: 0 });
  await expect(figure(page, 'Rows')).toContainText('700');
  await addRow(team, dataset);
  await expect(figure(page, 'Rows')).toContainText('701');
});
