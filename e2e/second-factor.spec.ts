import type { Page } from '@playwright/test';
import { codeOf } from '../tests/support/authenticator.ts';
import { PASSWORD } from '../tests/support/server.ts';
import { connectionOf, heading, press, signIn } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';

const enterCode = (page: Page, code: string) => page.getByLabel('Code from the app').fill(code);

/** Resolves to the key, as it is read off the page. */
async function addAuthenticator(page: Page) {
  await press(page, 'Show the QR code');
  await expect(page.getByRole('img', { name: 'QR code' })).not.toHaveJSProperty('naturalWidth', 0);
  const secret = (await page.locator('code').innerText()).replaceAll(' ', '');
  await enterCode(page, codeOf(secret));
  await press(page, 'Turn on');
  return secret;
}

test('a team takes up a second factor', async ({ team, openAs, newBrowser }) => {
  const ben = await openAs(await team.invite('Ben'), '/files');
  const ada = await openAs(team.owner, '/settings/workspace');
  await ada.getByRole('switch', { name: 'Required of every member' }).click();
  await press(ada, 'Go to your account');
  await press(ada, 'Set up…');
  const phone = await addAuthenticator(ada);

  await test.step('a new password takes a code too, and the page stays', async () => {
    await press(ada, 'Change password');
    await ada.getByLabel('Current password').fill(PASSWORD);
    await enterCode(ada, codeOf(phone, 1));
    await ada.getByLabel('New password').fill('a new one entirely');
    await press(ada, 'Save password');
    await expect(ada.getByText('Your password is changed.')).toBeVisible();
  });

  await press(ada, 'Add a spare…');
  const spare = await addAuthenticator(ada);
  await expect(ada.getByRole('button', { name: 'Remove Spare' })).toBeVisible();

  await test.step('requiring it stops a member until he has one', async () => {
    await ada.getByRole('tab', { name: 'Workspace' }).click();
    await expect(ada.getByText('Without one: Ben.')).toBeVisible();
    await ada.getByRole('switch', { name: 'Required of every member' }).click();
    await press(ada, 'Require it');
    await expect(heading(ben, 'Set up a second factor')).toBeVisible();
    await addAuthenticator(ben);
    await expect(connectionOf(ben)).toHaveText('Live');
    await expect(ben).toHaveURL('/files');
    await expect(connectionOf(ada)).toHaveText('Live');
  });

  await test.step('signing in asks for a code, and then goes on to the page', async () => {
    const page = await newBrowser();
    await page.goto('/settings/account');
    await signIn(page, team.owner.email, 'a new one entirely');
    await expect(heading(page, 'Enter your code')).toBeVisible();
    await page.reload();
    await expect(page.getByLabel('Code from the app')).toBeFocused();
    await page.getByLabel('Authenticator').selectOption('Spare');
    await expectAccessible(page);
    await enterCode(page, codeOf(spare, 9));
    await press(page, 'Continue');
    await expect(page.getByRole('alert')).toContainText('That code is wrong');
    await enterCode(page, codeOf(spare, 1).replace(/.../, '$& '));
    await press(page, 'Continue');

    await press(page, 'Remove Phone');
    await page.getByRole('button', { name: 'Remove', exact: true }).click();
    await expect(page.getByRole('heading', { name: 'Phone' })).toBeHidden();
    await expect(connectionOf(page)).toHaveText('Live');
  });
});
