import { afterAll, describe, expect, test } from 'vitest';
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

  expect((await auth.resend({ type: 'signup', email })).error).toBeNull();
  const second = await mail.next(email);
  expect((await destinationOf(first.link)).hash).toContain('otp_expired');
  expect((await destinationOf(second.link)).href).not.toContain('error');
  await server.signIn(email);
});

describe("a stranger who signs up with someone's address", () => {
  async function squat() {
    const email = newEmail();
    await server.client().auth.signUp({ email, password: 'the stranger’s own' });
    await mail.next(email);
    return { email, auth: server.client().auth };
  }
  const wrongPassword = { code: 'invalid_credentials' };

  test.each([
    ['signs up too', 'signup', (auth, email) => auth.signUp({ email, password: PASSWORD })],
    ['asks for a code', 'email', (auth, email) => auth.signInWithOtp({ email })],
    ['recovers', 'recovery', (auth, email) => auth.resetPasswordForEmail(email)],
  ] as const)('has no password left once its owner %s', async (_name, type, ask) => {
    const { email, auth } = await squat();
    await expect(server.signIn(email)).rejects.toMatchObject(wrongPassword);
    await ask(auth, email);
    const token = (await mail.next(email)).code;
    expect((await auth.verifyOtp({ email, token, type })).data.user?.email).toBe(email);
    await expect(server.signIn(email, 'the stranger’s own')).rejects.toMatchObject(wrongPassword);
  });
});

test('signing up twice keeps the password, and then says nothing of the account', async () => {
  const [email, { auth }] = [newEmail(), server.client()];
  await auth.signUp({ email, password: PASSWORD });
  await mail.next(email);
  await auth.signUp({ email, password: PASSWORD });
  await destinationOf((await mail.next(email)).link);
  const { user } = await server.signIn(email);

  const { data } = await auth.signUp({ email, password: 'another long password' });
  expect(data).toMatchObject({ session: null, user: { email, identities: [] } });
  expect(data.user?.id).not.toBe(user.id);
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
