import { expect, type Locator, type Page } from '@playwright/test';

/** A cell by the row number that the grid shows, from 1, and the column's place, from 1. */
export function cell(within: Page | Locator, row: number, column: number) {
  return within.locator(`[aria-rowindex="${row + 1}"] [aria-colindex="${column + 1}"]`);
}

/** The drawn cells of one column, top to bottom. */
export function columnCells(within: Page | Locator, column: number) {
  return within.locator(`[role=gridcell][aria-colindex="${column + 1}"]`);
}

export function activeCell(page: Page) {
  return page.locator('[role=gridcell][data-active]');
}

export function cellEditor(page: Page) {
  return page.getByRole('textbox', { name: /, row \d+$/ });
}

/** Opens a cell, replaces its text and presses Enter. */
export async function editCell(page: Page, row: number, column: number, text: string) {
  await cell(page, row, column).dblclick();
  await cellEditor(page).fill(text);
  await page.keyboard.press('Enter');
  await expect(cellEditor(page)).toBeHidden();
}

/** Pastes as the browser does, without the system's clipboard, which all contexts share. */
export function pasteText(page: Page, text: string) {
  return page.getByRole('grid').evaluate((grid, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    grid.dispatchEvent(
      new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
    );
  }, text);
}

export async function chooseFromColumnMenu(page: Page, column: string, item: string | RegExp) {
  await page.getByRole('button', { name: `${column} menu` }).click();
  await page.getByRole('menuitem', { name: item }).click();
}
