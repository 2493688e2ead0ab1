import { afterAll, expect, test } from 'vitest';
import { startMailServer } from '../../support/mail.ts';
import { PASSWORD } from '../../support/server.ts';
import { destinationOf, fileServer, newEmail, request } from '../helpers.ts';

const mail = await startMailServer();
afterAll(() => mail.stop());
const server = await fileServer({ env: { SMTP_URL: mail.url, CONFIRM_EMAIL: 'true' } });

test('an account works once its address is confirmed, also by a mail sent again', async () => {
  const [email, { auth }] = [newEmail(), server.client({ auth: { flowType: 'pkce' } })];
  expect((await auth.signUp({ email, password: PASSWORD })).data.session).toBeNull();
  await expect(server.signIn(email)).rejects.toMatchObject({ code: 'email_not_confirmed' });
  const first = await mail.next(email);
  expect(first.subject).toBe('Confirm your Tallywall account');

  await expect
    .poll(async () => (await auth.resend({ type: 'signup', email })).error, { interval: 300 })
    .toBeNull();
  const second = await mail.next(email);
  expect((await destinationOf(first.link)).hash).toContain('otp_expired');
  expect((await destinationOf(second.link)).href).not.toContain('error');
  await server.signIn(email);
});

test('a slow mail server stalls nothing', async () => {
  let accept = () => {};
  const accepted = new Promise<void>((resolve) => (accept = resolve));
  mail.beforeAccepting(() => accepted);
  const [email, client] = [newEmail(), server.client()];
  expect((await client.auth.signUp({ email, password: PASSWORD })).error).toBeNull();
  expect((await client.rpc('whoami')).error).toBeNull();

  accept();
  const { code } = await mail.next(email);
  expect((await client.auth.verifyOtp({ email, token: code, type: 'email' })).error).toBeNull();
});

test('a mail that is put off is sent again', async () => {
  let attempts = 0;
  mail.beforeAccepting(async () => {
    if (++attempts === 1) throw Object.assign(new Error('Try later'), { responseCode: 451 });
  });
  const email = newEmail();
  await server.client().auth.signUp({ email, password: PASSWORD });
  await mail.next(email);
  expect(attempts).toBe(2);
});

test('the app is told that mail is sent, and the console sees none of it', async () => {
  expect((await (await request(server, '/config.json')).json()).mail).toBe('smtp');
  expect(server.output()).not.toMatch(new RegExp(`verify|${mail.password}`));
});
