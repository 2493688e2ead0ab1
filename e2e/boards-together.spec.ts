import type { Page } from '@playwright/test';
import { call } from '../tests/support/team.ts';
import { expectAccessible } from './support/axe.ts';
import {
  chooseFromWidgetMenu,
  createBoard,
  createOrders,
  dragBy,
  figure,
  openSettings,
  shownLayout,
  SUM_OF_TOTAL,
} from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';

const undo = (page: Page) => page.getByRole('button', { name: 'Undo my last change' }).click();

test('two editors change one widget at once, and each undoes only their own', async ({
  team,
  openAs,
}) => {
  const dataset_id = await createOrders(team);
  const board = await createBoard(team, 'Sales', [
    { kind: 'number', title: 'Revenue', dataset_id, config: { measure: SUM_OF_TOTAL } },
  ]);
  const ada = await openAs(team.owner, `/boards/${board}`);
  const grace = await openAs(await team.invite('Grace'), `/boards/${board}`);
  const adaPanel = await openSettings(ada, 'Revenue');
  const gracePanel = await openSettings(grace, 'Revenue');
  const expectBoth = async (title: string, value: string) => {
    for (const page of [ada, grace]) await expect(figure(page, title)).toContainText(value);
  };

  await test.step('they see each other', async () => {
    await expect(ada.getByText('Grace is editing', { exact: true })).toBeVisible();
    await figure(grace, 'Revenue').hover();
    await expect(ada.locator('[data-cursor]')).toHaveText('Grace');
    await expectAccessible(ada);
  });

  await test.step('changes to different fields both win', async () => {
    // Offline, Grace cannot have seen Ada's change before she makes her own.
    await grace.context().setOffline(true);
    await gracePanel.getByLabel('Calculation').selectOption('max');
    await expect(figure(grace, 'Revenue')).toContainText('400');
    await adaPanel.getByLabel('Title').fill('Takings');
    await grace.context().setOffline(false);
    await expectBoth('Takings', '400');
  });

  await test.step("undo and redo leave the colleague's change alone", async () => {
    await undo(ada);
    await expectBoth('Revenue', '400');
    await ada.keyboard.press('Control+Shift+Z');
    await expectBoth('Takings', '400');
    await undo(grace);
    await expectBoth('Takings', '1,000');
  });

  await test.step('undo spares a field that the colleague has changed since', async () => {
    await gracePanel.getByLabel('Title').fill('Turnover');
    await expect(figure(ada, 'Turnover')).toBeVisible();
    await undo(ada);
    await expect(ada.getByText('Someone has changed that since')).toBeVisible();
    await expectBoth('Turnover', '1,000');
  });

  await test.step('a deletion is undone, and the activity says who did what', async () => {
    await grace.getByRole('button', { name: 'Activity' }).click();
    await chooseFromWidgetMenu(ada, 'Turnover', 'Delete');
    await expect(grace.getByText('This board is empty')).toBeVisible();
    await ada.keyboard.press('Control+Z');
    await expectBoth('Turnover', '1,000');
    await expect(
      grace.getByRole('complementary', { name: 'Activity' }).getByRole('listitem'),
    ).toContainText([
      'Ada restored “Turnover”',
      'Ada deleted “Turnover”',
      /Grace .*renamed “Turnover”/,
      'Ada renamed “Takings”',
      'Ada created the board',
    ]);
    await expectAccessible(grace);
  });
});

test('simultaneous moves end in one layout, by mouse and by keyboard', async ({ team, openAs }) => {
  const note = (title: string, x: number) => ({ kind: 'text', title, x, w: 3, h: 3 });
  const board = await createBoard(team, 'Notes', [note('A', 0), note('B', 3), note('C', 6)]);
  const ada = await openAs(team.owner, `/boards/${board}`);
  const grace = await openAs(await team.invite('Grace'), `/boards/${board}`);
  const expectLayout = async (layout: object) => {
    for (const page of [ada, grace])
      await expect.poll(() => shownLayout(page)).toMatchObject(layout);
  };
  const caption = (page: Page, title: string) => figure(page, title).getByRole('heading');

  // Both drop on the same free spot, each having picked up before the other let go.
  const dropA = await dragBy(caption(ada, 'A'), 9, 0);
  const dropB = await dragBy(caption(grace, 'B'), 6, 0);
  await Promise.all([dropA(), dropB()]);
  const stacked = async () => {
    const { A, B } = await shownLayout(ada);
    return [A, B].map(String).sort();
  };
  await expect.poll(stacked).toEqual(['9,0,3,3', '9,3,3,3']);
  await expectLayout(await shownLayout(ada));

  await undo(ada);
  await expectLayout({ A: [0, 0, 3, 3], B: [9, 0, 3, 3], C: [6, 0, 3, 3] });

  await grace.getByRole('button', { name: 'Move or resize C' }).focus();
  for (const key of ['ArrowRight', 'Shift+ArrowDown']) await grace.keyboard.press(key);
  await expectLayout({ C: [7, 0, 3, 4], B: [9, 4, 3, 3] });
  await grace.keyboard.press('ArrowDown');
  await expectLayout({ B: [9, 0, 3, 3], C: [7, 3, 3, 4] });
  await expect(grace.getByRole('button', { name: 'Move or resize C' })).toBeFocused();

  await (
    await dragBy(ada.locator('.react-resizable-handle').first(), 2, 1)
  )();
  await expectLayout({ A: [0, 0, 5, 4] });
});

test('typing in one note merges, and a widget deleted under someone says so', async ({
  team,
  openAs,
}) => {
  const [note, other] = [crypto.randomUUID(), crypto.randomUUID()];
  const board = await createBoard(team, 'Notes', [
    { id: note, kind: 'text', title: 'Note', config: { markdown: 'Plan\n\nEnd' }, w: 3, h: 3 },
    { id: other, kind: 'text', title: 'Other', x: 3, w: 3, h: 3 },
  ]);
  const ada = await openAs(team.owner, `/boards/${board}`);
  const colleague = await team.invite('Grace');
  const grace = await openAs(colleague, `/boards/${board}`);
  const adaText = (await openSettings(ada, 'Note')).getByRole('textbox', { name: 'Text' });
  const graceText = (await openSettings(grace, 'Note')).getByRole('textbox', { name: 'Text' });
  const expectText = async (text: string) => {
    for (const field of [adaText, graceText]) await expect(field).toHaveValue(text);
  };
  const edit = (id: string, set: object) =>
    call(colleague, 'edit_widgets', { board, patches: [{ id, set }] });

  await test.step('the caret stays put while a colleague types before it', async () => {
    await adaText.press('Control+Home');
    await ada.keyboard.press('End');
    await ada.keyboard.type(' for');
    await expectText('Plan for\n\nEnd');
    await graceText.press('Control+Home');
    await grace.keyboard.type('Intro\n\n');
    await expectText('Intro\n\nPlan for\n\nEnd');
    await Promise.all([ada.keyboard.type(' May'), grace.keyboard.type('The ')]);
    await expectText('Intro\n\nThe Plan for May\n\nEnd');
  });

  await test.step('typing that waited offline is merged', async () => {
    await ada.context().setOffline(true);
    await ada.keyboard.type(' and June');
    await grace.keyboard.type('big ');
    await ada.context().setOffline(false);
    await expectText('Intro\n\nThe big Plan for May and June\n\nEnd');
  });

  await test.step('deleted while it is edited, it can be restored', async () => {
    await chooseFromWidgetMenu(grace, 'Note', 'Delete');
    await expect(ada.getByText('Grace deleted “Note” while you were working on it.')).toBeVisible();
    await expect(grace.getByText('while you were working on it')).toHaveCount(0);
    await ada.getByRole('button', { name: 'Restore' }).click();
    await expect(figure(grace, 'Note')).toContainText('May and June');
  });

  for (const [action, x] of [
    ['dragged', 6],
    ['resized', 9],
  ] as const) {
    await test.step(`deleted while it is ${action}, the layout stays live`, async () => {
      await edit(other, { title: action, deleted: false });
      const cell = ada.locator('.react-grid-item').filter({ has: figure(ada, action) });
      const handle = cell.locator(action === 'dragged' ? 'h2' : '.react-resizable-handle');
      const drop = await dragBy(handle, 1, 1);
      await edit(other, { deleted: true });
      await expect(ada.getByText(`Grace deleted “${action}”`)).toBeVisible();
      await drop();
      await edit(note, { x });
      await expect.poll(() => shownLayout(ada)).toEqual({ Note: [x, 0, 3, 3] });
    });
  }
});

test('a board is built, duplicated, deleted and restored while a viewer watches', async ({
  team,
  openAs,
}) => {
  await createOrders(team);
  const ada = await openAs(team.owner);
  await ada.getByRole('button', { name: 'New board' }).click();
  await ada.getByRole('button', { name: 'Untitled board' }).click();
  await ada.getByLabel('Board name').fill('Weekly');
  await ada.keyboard.press('Enter');
  const vera = await openAs(await team.invite('Vera', 'viewer'), ada.url());
  await expect(vera.getByRole('heading', { name: 'Weekly' })).toBeVisible();

  await ada.getByRole('button', { name: 'Add widget' }).click();
  await expectAccessible(ada);
  await ada.getByRole('button', { name: /^Number/ }).click();
  await expect(vera.getByRole('figure')).toContainText('1,000');

  // A title that nobody typed follows the settings, and the question survives a change of kind.
  await ada.getByLabel('Calculation').selectOption('mean');
  await expect(figure(vera, 'Average Total')).toContainText('250');
  await ada.getByLabel('Show as').selectOption('Leaderboard');
  await expect(figure(vera, 'Average Total by Region')).toContainText('North');
  await ada.getByRole('button', { name: 'Duplicate widget' }).click();
  await expect(vera.getByRole('figure')).toHaveCount(2);
  await expect(vera.getByRole('button', { name: /Add widget|Move or resize|^Edit/ })).toHaveCount(
    0,
  );

  await ada.getByRole('button', { name: 'Add widget' }).click();
  await ada.getByRole('button', { name: /^Image/ }).click();
  const chooser = ada.waitForEvent('filechooser');
  await ada
    .getByRole('group', { name: 'Picture' })
    .getByRole('button', { name: /Upload/ })
    .click();
  await (await chooser).setFiles('public/favicon.svg');
  await expect(figure(vera, 'Image').locator('img')).toBeVisible();

  const chooseOption = async (name: string) => {
    await ada.getByRole('button', { name: 'Board options' }).click();
    await ada.getByRole('menuitem', { name }).click();
  };
  await chooseOption('Duplicate board');
  await expect(ada.getByRole('heading', { name: 'Weekly copy' })).toBeVisible();
  await expect(ada.getByRole('figure')).toHaveCount(3);

  await vera.getByRole('link', { name: 'Weekly copy' }).click();
  await chooseOption('Delete board');
  await expect(vera.getByText('“Weekly copy” was deleted')).toBeVisible();
  await ada.getByRole('link', { name: 'Weekly', exact: true }).waitFor();
  await ada.goto(vera.url());
  await ada.getByRole('button', { name: 'Restore board' }).click();
  await expect(vera.getByRole('figure')).toHaveCount(3);
});
