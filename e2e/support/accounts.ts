import type { Page } from '@playwright/test';
import { PASSWORD } from '../../tests/support/server.ts';

export async function signUp(page: Page, name: string, password = PASSWORD) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Email').fill(`${name.toLowerCase()}@example.com`);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Create account' }).click();
}

export async function signIn(page: Page, email: string, password = PASSWORD) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

export async function chooseFromMenu(page: Page, menu: string, item: string) {
  await page.getByRole('button', { name: menu }).click();
  await page.getByRole('menu').getByText(item, { exact: true }).click();
}

export const signOut = (page: Page) => chooseFromMenu(page, 'Account:', 'Sign out');
export const connectionOf = (page: Page) => page.getByRole('status', { name: 'Connection' });
export const sidebarOf = (page: Page) => page.getByRole('complementary', { name: 'Sidebar' });
export const heading = (page: Page, name: string) =>
  page.getByRole('heading', { level: 1, name, exact: true });
export const press = (page: Page, name: string) => page.getByRole('button', { name }).click();
