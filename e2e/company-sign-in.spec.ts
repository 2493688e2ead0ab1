import type { Page } from '@playwright/test';
import { codeOf } from '../tests/support/authenticator.ts';
import { startCompanyProvider } from '../tests/support/company-provider.ts';
import { printedMail } from '../tests/support/mail.ts';
import { connectionOf, heading, press, signIn, signOut } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';

type Acme = Awaited<ReturnType<typeof startCompanyProvider>>;

const withAcme = test.extend<{ acme: Acme }>({
  // oxlint-disable-next-line no-empty-pattern
  async acme({}, provide) {
    const acme = await startCompanyProvider();
    await provide(acme);
    acme.stop();
  },
  serverOptions: ({ acme }, provide) => provide({ env: acme.env }),
});
test.use({ hasRunner: false });

async function allow(page: Page, employee: string) {
  await page.getByLabel('Employee').fill(employee);
  await press(page, 'Allow');
}

withAcme(
  'a company takes up its own sign-in',
  async ({ acme, server, team, openAs, newBrowser }) => {
    test.slow();
    acme.register(server.url);
    const ben = await newBrowser();
    const { data: invitation } = await team.owner.rpc('create_invitation', {
      workspace: team.workspace,
    });

    await test.step('each thing that goes wrong is named', async () => {
      await ben.goto('/');
      await press(ben, 'Continue with Acme');
      await press(ben, 'Cancel');
      await expect(ben.getByText('Signing in was cancelled')).toBeVisible();

      acme.faults.claims = { aud: 'another' };
      await press(ben, 'Continue with Acme');
      await allow(ben, 'Ben');
      await expect(ben.getByText('meant for another application')).toBeVisible();
      for (const [fault, message] of [
        [{ claims: { iss: 'another' } }, 'an issuer other than'],
        [{ claims: { nonce: 'another' } }, 'belongs to another sign-in'],
        [{ isDown: true }, 'provider is not answering'],
      ] as const) {
        Object.assign(acme.faults, fault);
        await press(ben, 'Continue with Acme');
        await expect(ben.getByText(message)).toBeVisible();
      }
      acme.mend();
      await ben.goto('/auth/v1/callback?state=made-up&code=made-up');
      await expect(ben.getByText('was not begun here')).toBeVisible();
    });

    await press(ben, 'Continue with Acme');
    await expect(heading(ben, 'Join your team')).toBeVisible();

    const ada = await openAs(team.owner, '/settings/workspace');
    await test.step('a domain lets him in', async () => {
      await press(ada, 'Choose domains…');
      await ada.getByLabel('Domains').fill('acme');
      await press(ada, 'Save');
      await expect(ada.getByRole('alert')).toContainText('"acme" is not a domain');
      await ada.getByLabel('Domains').fill('@Acme.example, acme.test');
      await press(ada, 'Save');
      await expect(ada.getByText('at acme.example or acme.test joins')).toBeVisible();
      await expect(connectionOf(ben)).toHaveText('Live');
      await ben.goto('/settings/account');
      await expect(ben.getByRole('button', { name: 'Unlink Acme' })).toBeDisabled();
    });

    await test.step('he sets a password by a mailed code, and removes it', async () => {
      await press(ben, 'Set a password');
      await press(ben, 'Send the code');
      const mailed = () => printedMail(server.output(), 'ben@acme.example')[0]?.code;
      await expect.poll(mailed).toBeTruthy();
      await ben.getByLabel('Code').fill(mailed());
      await ben.getByLabel('New password').fill('one of his own');
      await press(ben, 'Save password');
      await press(ben, 'Remove password');
      await ben.getByRole('button', { name: 'Remove', exact: true }).click();
      await expect(ben.getByRole('button', { name: 'Unlink Acme' })).toBeDisabled();
    });

    await test.step('she links it, soon after signing in, and unlinks it', async () => {
      await server.sql(
        `update auth.sessions set created_at = now() - interval '1 hour' where true`,
      );
      await ada.getByRole('tab', { name: 'Your account' }).click();
      await press(ada, 'Link Acme');
      await press(ada, 'Sign in again');
      await signIn(ada, team.owner.email);
      await press(ada, 'Link Acme');
      await allow(ada, 'Ada');
      await expect(ada.getByText('Linked as ada@acme.example.')).toBeVisible();
      await expectAccessible(ada);
      await press(ada, 'Unlink Acme');
      await ada.getByRole('button', { name: 'Unlink', exact: true }).click();
      await ada.getByRole('button', { name: 'Link Acme', exact: true }).click();
      await expect(ada.getByText('Linked as ada@acme.example.')).toBeVisible();
    });

    await test.step('with passwords off it is the only way, and her factor is still asked for', async () => {
      await press(ada, 'Set up…');
      await press(ada, 'Show the QR code');
      const secret = (await ada.locator('code').innerText()).replaceAll(' ', '');
      await ada.getByLabel('Code from the app').fill(codeOf(secret));
      await press(ada, 'Turn on');
      await expect(ada.getByRole('button', { name: 'Remove Phone' })).toBeVisible();
      await signOut(ada);
      await expect(heading(ada, 'Welcome back')).toBeVisible();
      await server.restart({ PASSWORDS: 'false' });

      await ada.goto('/settings/account');
      await expect(heading(ada, 'Sign in')).toBeVisible();
      await expect(ada.getByLabel('Password')).toBeHidden();
      await press(ada, 'Continue with Acme');
      await ada.getByLabel('Code from the app').fill(codeOf(secret, 1));
      await press(ada, 'Continue');
      await expect(ada.getByRole('button', { name: 'Unlink Acme' })).toBeDisabled();
    });

    await test.step('an invitation outlasts the way through the provider', async () => {
      const cy = await newBrowser();
      acme.staff.set('Cy', { email: 'cy@contractor.example', email_verified: true });
      await cy.goto(`/invite/${invitation.token}`);
      await expect(heading(cy, 'Join My workspace')).toBeVisible();
      await press(cy, 'Continue with Acme');
      // Another tab that begins a sign-in meanwhile does not spoil this one.
      const tab = await cy.context().newPage();
      await tab.goto('/sign-in');
      await press(tab, 'Continue with Acme');
      await expect(tab.getByLabel('Employee')).toBeVisible();
      await allow(cy, 'Cy');
      await expect(connectionOf(cy)).toHaveText('Live');
    });
  },
);

test('Supabase’s providers are shown only when it has them, and are asked as it expects', async ({
  newBrowser,
}) => {
  const page = await newBrowser();
  await page.goto('/sign-in');
  await expect(heading(page, 'Welcome back')).toBeVisible();
  await expect(page.getByText('Continue with')).toHaveCount(0);

  const settings = { external: { email: true, azure: true, keycloak: true }, saml_enabled: true };
  await page.route('**/auth/v1/settings', (route) => route.fulfill({ json: settings }));
  await page.route('**/auth/v1/authorize?*', (route) => route.fulfill({ body: 'The provider' }));
  for (const [name, asked] of [
    ['Microsoft', /provider=azure&.*scopes=email/],
    ['Keycloak', /provider=keycloak&.*scopes=openid/],
  ] as const) {
    await page.goto('/sign-in');
    await press(page, `Continue with ${name}`);
    await expect(page).toHaveURL(asked);
  }

  await page.route('**/auth/v1/sso', (route) =>
    route.request().postDataJSON().domain === 'acme.example'
      ? route.fulfill({ json: { url: '/auth/v1/authorize?saml' } })
      : route.fulfill({ status: 404, json: { error_code: 'sso_provider_not_found', msg: 'No' } }),
  );
  await page.goto('/sign-in');
  await page.getByRole('link', { name: 'Continue with single sign-on' }).click();
  await page.getByLabel('Work email').fill('ada@other.example');
  await press(page, 'Continue');
  await expect(page.getByRole('alert')).toContainText('No single sign-on is set up');
  await page.getByLabel('Work email').fill('Ada@Acme.example');
  await press(page, 'Continue');
  await expect(page).toHaveURL(/authorize\?saml/);
});
