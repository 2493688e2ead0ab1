/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from that pattern. */
import type { Page } from '@playwright/test';
import { printedMail, startMailServer } from '../tests/support/mail.ts';
import { startOAuthProvider } from '../tests/support/oauth-provider.ts';
import { PASSWORD } from '../tests/support/server.ts';
import { connectionOf, heading, press, signIn, signOut, signUp } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';

const ADA = 'ada@example.com';
const NEW_ADDRESS = 'countess@example.com';

const testWithServices = test.extend<{
  mail: Awaited<ReturnType<typeof startMailServer>>;
  provider: Awaited<ReturnType<typeof startOAuthProvider>>;
}>({
  async mail({}, provide) {
    const mail = await startMailServer();
    await provide(mail);
    await mail.stop();
  },
  async provider({}, provide) {
    const provider = await startOAuthProvider();
    await provide(provider);
    provider.stop();
  },
  async serverOptions({ mail, provider }, provide) {
    await provide({ env: { ...provider.env, SMTP_URL: mail.url, CONFIRM_EMAIL: 'true' } });
  },
});

async function enterCode(page: Page, code: string) {
  await page.getByLabel('Code').fill(code);
  await press(page, 'Continue');
}

async function askForLink(page: Page, way: string) {
  await page.getByRole('link', { name: way }).click();
  await page.getByLabel('Email').fill(ADA);
  await press(page, 'Send the link');
  await expect(page.getByLabel('Code')).toBeVisible();
}

async function choosePassword(page: Page, password: string) {
  await page.getByLabel('New password').fill(password);
  await press(page, 'Save password');
  await expect(page.getByText('Your password is changed')).toBeVisible();
}

testWithServices(
  'a person confirms, and comes back by link, recovery and provider',
  async ({ server, mail, provider, newBrowser }) => {
    const page = await newBrowser();
    await page.goto('/sign-up');
    await signUp(page, 'Ada');
    await mail.next(ADA);
    await page.getByRole('link', { name: 'Sign in' }).click();
    await signIn(page, ADA);
    await enterCode(page, 'wrong');
    await expect(page.getByRole('alert')).toContainText('wrong, used or expired');
    await expectAccessible(page);
    await press(page, 'Send it again');
    await enterCode(page, (await mail.next(ADA)).code);
    await expect(heading(page, 'My workspace')).toBeVisible();

    await signOut(page);
    await page.goto('/settings');
    await askForLink(page, 'Get a link or code');
    const { link } = await mail.next(ADA);
    await page.goto(link);
    await expect(heading(page, 'Settings')).toBeVisible();

    await signOut(page);
    await page.goto(link);
    await expect(page.getByText('wrong, used or expired')).toBeVisible();
    await askForLink(page, 'Forgot your password?');
    const phone = await newBrowser();
    await phone.goto((await mail.next(ADA)).link);
    await choosePassword(phone, 'a new one entirely');
    await server.signIn(ADA, 'a new one entirely');

    await test.step('outside a recovery, a new password takes the current one', async () => {
      await phone.goto('/new-password');
      await phone.getByLabel('Current password').fill('a guess');
      await phone.getByLabel('New password').fill('a stranger’s choice');
      await press(phone, 'Save password');
      await expect(phone.getByRole('alert')).toContainText('not your current password');
    });

    await page.getByRole('link', { name: 'Back to signing in' }).click();
    await press(page, 'Continue with GitHub');
    await expect(page.getByText('Signing in was cancelled')).toBeVisible();
    provider.signInAs({ id: 1, name: 'Ada', email: ADA });
    await press(page, 'Continue with Google');
    await expect(connectionOf(page)).toHaveText('Live');

    await test.step('an address is changed by its link', async () => {
      await page.goto('/settings/account');
      await press(page, 'Change email');
      await page.getByLabel('New email').fill(NEW_ADDRESS);
      await page.getByLabel('Current password').fill('a new one entirely');
      await press(page, 'Send the link');
      await mail.next(NEW_ADDRESS);
      await press(page, 'Send it again');
      const tab = await page.context().newPage();
      await tab.goto((await mail.next(NEW_ADDRESS)).link);
      await expect(tab.locator('[data-sonner-toast]')).toHaveText(
        `Your address is now ${NEW_ADDRESS}.`,
      );
      await expect(page.getByRole('dialog')).toBeHidden();
    });

    await test.step('someone whose address a stranger signed up with gets their own password', async () => {
      const email = 'grace@example.com';
      await server.client().auth.signUp({ email, password: 'a stranger’s choice' });
      await mail.next(email);
      await phone.goto('/');
      await signOut(phone);
      await phone.goto('/sign-up');
      await signUp(phone, 'Grace');
      await enterCode(phone, (await mail.next(email)).code);
      await expect(() => server.signIn(email)).toPass();
    });
  },
);

test.describe('with no mail server', () => {
  test.use({ serverOptions: { env: { RATE_LIMIT_FACTOR: '1' } } });

  test('a person recovers and looks after their account', async ({ server, team, newBrowser }) => {
    async function printedCode(to: string, subject: string) {
      const find = () =>
        printedMail(server.output(), to).find((it) => it.subject.includes(subject));
      await expect.poll(find).toBeDefined();
      return find()!.code;
    }

    const page = await newBrowser();
    await page.goto('/');
    await expect(page.getByRole('button')).toHaveText(['Sign in']);
    await askForLink(page, 'Forgot your password?');
    await expect(page.getByText('This server sends no mail')).toBeVisible();
    await enterCode(page, await printedCode(ADA, 'Reset'));
    await choosePassword(page, 'the second password');

    await page.goto('/settings/account');
    await page.getByLabel('Your name').fill('Ada Lovelace');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('button', { name: 'Account: Ada Lovelace' })).toBeVisible();

    await press(page, 'Change password');
    await press(page, 'emailed code instead');
    await page.getByLabel('Code').fill(await printedCode(ADA, 'Your Tallywall code'));
    await choosePassword(page, 'the third password');

    await press(page, 'Change email');
    await page.getByLabel('New email').fill(NEW_ADDRESS);
    await page.getByLabel('Current password').fill(PASSWORD);
    await press(page, 'Send the link');
    await expect(page.getByRole('alert')).toContainText('not your current password');
    await expectAccessible(page);
    await page.getByLabel('Current password').fill('the third password');
    await press(page, 'Send the link');
    await enterCode(page, await printedCode(NEW_ADDRESS, 'new email'));
    await expect(page.getByRole('dialog')).toBeHidden();
    await expect(page.getByText(NEW_ADDRESS)).toBeVisible();

    const elsewhere = await server.signIn(NEW_ADDRESS, 'the third password');
    expect(elsewhere.user.id).toBe(team.owner.user.id);
    await press(page, 'Sign out everywhere');
    await page.getByRole('alertdialog').getByRole('button', { name: 'Sign out' }).click();
    await expect(page).toHaveURL('/sign-in');
    expect((await elsewhere.auth.refreshSession()).error).not.toBeNull();

    const printed = await server.cli(['users', 'recover', NEW_ADDRESS]);
    await page.goto(/http\S+/.exec(printed.stdout)![0]);
    await choosePassword(page, 'the fourth password');
    await expect(connectionOf(page)).toHaveText('Live');

    await server.cli(['users', 'disable', NEW_ADDRESS]);
    await expect(page.getByText('Your session has ended')).toBeVisible();
    await signIn(page, NEW_ADDRESS, 'the fourth password');
    await expect(page.getByRole('alert')).toContainText('This account is disabled');

    const guess = { email: NEW_ADDRESS, password: 'a guess' };
    for (let tries = 0; tries < 10; tries++) await elsewhere.auth.signInWithPassword(guess);
    await signIn(page, guess.email, guess.password);
    await expect(page.getByRole('alert')).toContainText('Too many attempts. Try again in');
  });
});
