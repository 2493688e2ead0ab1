import { expect, test } from 'vitest';
import { addFactor, codeOf } from '../../support/authenticator.ts';
import { PASSWORD } from '../../support/server.ts';
import { fileServer, newEmail, request } from '../helpers.ts';

const server = await fileServer({ env: { RATE_LIMIT_FACTOR: '1', TRUSTED_PROXIES: '1' } });

const from = (address: string, route: string, body: object) =>
  request(server, `/auth/v1/${route}`, { body, headers: { 'x-forwarded-for': address } });
const signIn = (address: string, email: string, password: string) =>
  from(address, 'token?grant_type=password', { email, password });

/** Makes the attempts all at once, and counts those that the limit let through. */
async function letThrough(attempts: number, attempt: (n: number) => Promise<{ status: number }>) {
  const responses = await Promise.all(Array.from({ length: attempts }, (_, n) => attempt(n)));
  return responses.filter(({ status }) => status !== 429).length;
}

test('ten wrong passwords lock the guesser out, but not the owner elsewhere', async () => {
  const { email } = await server.signUp();
  expect(await letThrough(15, () => signIn('192.0.2.1', email, 'wrong'))).toBe(10);
  const refused = await signIn('192.0.2.1', email.toUpperCase(), PASSWORD);
  expect(await refused.json()).toMatchObject({ code: 429, error_code: 'over_request_rate_limit' });
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(60);
  expect((await signIn('192.0.2.2', email, PASSWORD)).status).toBe(200);
});

test('right passwords are not counted', async () => {
  const { email } = await server.signUp();
  for (let n = 0; n < 11; n++)
    expect((await signIn('192.0.2.3', email, PASSWORD)).status).toBe(200);
});

test('an account is protected from many addresses at once', async () => {
  const email = newEmail();
  expect(await letThrough(60, (n) => signIn(`198.51.100.${n}`, email, 'wrong'))).toBe(50);
  expect(
    await letThrough(15, (n) =>
      from(`198.51.100.${n}`, 'verify', { email, type: 'email', token: '000000' }),
    ),
  ).toBe(10);
  expect(await letThrough(15, (n) => from(`198.51.100.${n}`, 'recover', { email }))).toBe(10);
});

test('an address is the one that the proxy saw, whatever the client claims', async () => {
  expect(
    await letThrough(110, (n) => signIn(`203.0.113.${n}, 192.0.2.4`, newEmail(), 'wrong')),
  ).toBe(100);
});

test('sign-ups are limited by address, and refreshing never is', async () => {
  const { refresh_token } = await (await from('192.0.2.5', 'signup', {})).json();
  expect(await letThrough(310, () => from('192.0.2.5', 'signup', { email: newEmail() }))).toBe(299);
  expect(
    (await from('192.0.2.5', 'token?grant_type=refresh_token', { refresh_token })).status,
  ).toBe(200);
});

test('an account gets ten guesses at its second factor, from however many sessions, until it is reset', async () => {
  const ada = await server.signUp();
  const phone = await addFactor(ada);
  const sessions = [await server.signIn(ada.email), await server.signIn(ada.email)];
  const guess = async (n: number) =>
    (await phone.pass(sessions[n % 2], codeOf(phone.secret, 10 + n))).error;
  expect(await letThrough(15, guess)).toBe(10);
  expect((await phone.pass(sessions[0])).error.status).toBe(429);

  await server.sql('delete from auth.mfa_factors where id = $1', [phone.factorId]);
  await addFactor(await server.signIn(ada.email));
});
