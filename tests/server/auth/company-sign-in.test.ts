import { createHash, randomUUID } from 'node:crypto';
import { generateKeyPair } from 'jose';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { COMPANY_PROVIDER as provider } from '../../../src/model/sign-in.ts';
import { companyProvider } from '../../../src/server/auth/company-provider.ts';
import { refuseFor } from '../../../src/server/auth/provider-faults.ts';
import { readSettings } from '../../../src/server/settings.ts';
import { addFactor } from '../../support/authenticator.ts';
import { startCompanyProvider } from '../../support/company-provider.ts';
import { printedMail } from '../../support/mail.ts';
import { PASSWORD } from '../../support/server.ts';
import { destinationOf, eventually, fileServer, newEmail, request } from '../helpers.ts';

const acme = await startCompanyProvider();
const server = await fileServer({ env: acme.env });
acme.register(server.url);
afterEach(() => void acme.mend());
afterAll(() => acme.stop());
const { privateKey: strangersKey } = await generateKeyPair('RS256');

const browser = () => server.client({ auth: { flowType: 'pkce' } });

function hire(claims: object = { email: newEmail(), email_verified: true }) {
  const employee = randomUUID();
  acme.staff.set(employee, claims);
  return employee;
}

/** From the provider's address to a session, or to the code of what went wrong. */
async function comeBack({ auth }, atProvider: string, form: Record<string, string>) {
  const back = await destinationOf((await acme.visit(atProvider, form)).href);
  const code = back.searchParams.get('code');
  if (!code) return { problem: back.searchParams.get('error_code') };
  const { data, error } = await auth.exchangeCodeForSession(code);
  return { user: data.user, problem: error?.code };
}

async function leave({ auth }) {
  return destinationOf((await auth.signInWithOAuth({ provider })).data.url);
}

async function signIn(employee: string, client = browser()) {
  return { client, ...(await comeBack(client, (await leave(client)).href, { employee })) };
}

async function signUp() {
  const [client, email] = [browser(), newEmail()];
  const { data } = await client.auth.signUp({ email, password: PASSWORD });
  return Object.assign(client, { email, id: data.user.id });
}

async function link(client, employee: string) {
  const { data, error } = await client.auth.linkIdentity({ provider });
  return error ? { problem: error.code } : comeBack(client, data.url, { employee });
}

async function unlink({ auth }, name: string) {
  const { identities } = (await auth.getUserIdentities()).data;
  return (await auth.unlinkIdentity(identities.find((it) => it.provider === name))).error?.code;
}

describe('signing in', () => {
  test('makes an account, and knows it again under another address', async () => {
    const employee = hire({ email: 'Ada.L@Acme.example', email_verified: true, name: 'Ada' });
    const { user } = await signIn(employee);
    expect(user).toMatchObject({
      email: 'ada.l@acme.example',
      user_metadata: { name: 'Ada' },
      app_metadata: { providers: [provider] },
    });
    acme.staff.set(employee, { email: newEmail() });
    expect((await signIn(employee)).user).toMatchObject({ id: user.id, email: user.email });
  });

  test('takes Entra’s word for an address, and opens an account that has no password', async () => {
    const { user } = await signIn(hire());
    expect((await signIn(hire({ email: user.email, xms_edov: true }))).user.id).toBe(user.id);
  });

  test('an unverified address opens nothing', async () => {
    const { email } = (await signIn(hire({ email: 'kim@acme.example', email_verified: true })))
      .user;
    const lookalike = { email: email.replace('k', '\u212A'), email_verified: true };
    for (const claims of [{ email }, { email, email_verified: 'false' }, {}, lookalike])
      expect((await signIn(hire(claims))).problem).toBe('provider_email_needs_verification');
  });

  test('does not open an account that anyone could have signed up for', async () => {
    const { email } = await signUp();
    const { problem } = await signIn(hire({ email, email_verified: true }));
    expect(problem).toBe('identity_needs_linking');
  });

  test('does not pass a second factor', async () => {
    const employee = hire();
    await addFactor((await signIn(employee)).client);
    const { client } = await signIn(employee);
    const { data } = await client.auth.mfa.getAuthenticatorAssuranceLevel();
    expect(data).toMatchObject({ currentLevel: 'aal1', nextLevel: 'aal2' });
    expect((await link(client, hire())).problem).toBe('insufficient_aal');
    expect(await unlink(client, provider)).toBe('insufficient_aal');
  });
});

const BAD_TOKENS = [
  ['wrong_issuer', { claims: { iss: 'http://127.0.0.1/other' } }],
  ['wrong_audience', { claims: { aud: 'another app' } }],
  ['wrong_nonce', { claims: { nonce: 'another' } }],
  ['id_token_expired', { claims: { exp: 1000 } }],
  ['bad_id_token', { key: strangersKey }],
] as [string, typeof acme.faults][];

describe('what goes wrong has its own code', () => {
  test.each(BAD_TOKENS)('%s', async (code, fault) => {
    Object.assign(acme.faults, fault);
    expect((await signIn(hire())).problem).toBe(code);
    const token = await acme.idToken({ sub: 'ada', ...fault.claims }, fault.key);
    expect((await browser().auth.signInWithIdToken({ provider, token })).error.code).toBe(code);
  });

  test('a cancelled consent', async () => {
    const client = browser();
    const { problem } = await comeBack(client, (await leave(client)).href, { cancel: 'yes' });
    expect(problem).toBe('bad_oauth_callback');
  });

  const problemAt = async (url: URL) =>
    (await destinationOf(url.href)).searchParams.get('error_code');
  const answer = async () => acme.visit((await leave(browser())).href, { employee: hire() });

  test('a provider that is down, on the way there or back', async () => {
    const back = await answer();
    acme.faults.isDown = true;
    expect(await problemAt(back)).toBe('provider_unreachable');
    expect((await leave(browser())).searchParams.get('error_code')).toBe('provider_unreachable');
    expect(await link(await signUp(), hire())).toEqual({ problem: 'provider_unreachable' });
  });

  test('an answer with another state, issuer or code, or a second time', async () => {
    const changed = async (name: string, value: string) => {
      const back = await answer();
      back.searchParams.set(name, value);
      return problemAt(back);
    };
    expect(await changed('state', 'made\0up')).toBe('bad_oauth_state');
    expect(await changed('iss', 'http://127.0.0.1/other')).toBe('wrong_issuer');
    const anothers = (await answer()).searchParams.get('code');
    expect(await changed('code', anothers)).toBe('unexpected_failure');
    const back = await answer();
    expect([await problemAt(back), await problemAt(back)]).toEqual([null, 'bad_oauth_state']);
  });

  test('a wrong secret', async () => {
    const misconfigured = companyProvider(acme.issuer, acme.env.OIDC_CLIENT_ID, 'wrong');
    const profile = misconfigured.profileFor(await answer(), { verifier: 'v', nonce: 'n' });
    await expect(profile.catch(refuseFor)).rejects.toMatchObject({
      code: 'provider_refused_client',
    });
  });

  test.each([
    [{ OIDC_ISSUER: 'https://id.example.com' }, 'Set all of OIDC_ISSUER'],
    [{ ...acme.env, OIDC_ISSUER: 'http://localhost.example.com' }, 'must start with https://'],
    [{ PASSWORDS: 'false' }, 'nobody could sign in'],
  ])('settings %#', (env, message) => {
    expect(() => readSettings(env)).toThrow(message);
  });
});

test('an ID token signs in with its nonce, and links', async () => {
  const [sub, email] = [randomUUID(), newEmail()];
  const nonce = createHash('sha256').update('once').digest('hex');
  const token = await acme.idToken({ sub, email, email_verified: true, nonce });
  const { auth } = browser();
  expect((await auth.signInWithIdToken({ provider, token })).error.code).toBe('wrong_nonce');
  expect((await auth.signInWithIdToken({ provider, token: 'x' })).error.code).toBe('bad_id_token');
  expect((await auth.signInWithIdToken({ provider: 'google', token })).error.status).toBe(400);
  const { user } = (await auth.signInWithIdToken({ provider, token, nonce: 'once' })).data;
  expect((await signIn(sub)).user).toMatchObject({ id: user.id, email });

  const ada = await signUp();
  const { data } = await ada.auth.linkIdentity({
    provider,
    token: await acme.idToken({ sub: 'a' }),
  });
  expect(data.user).toMatchObject({ id: ada.id, app_metadata: { providers: ['email', provider] } });
});

describe('identities', () => {
  test('a linked one opens the account whatever its address, until it is unlinked', async () => {
    const [ada, employee] = [await signUp(), hire({ email: newEmail() })];
    await addFactor(ada);
    expect((await link(ada, employee)).user).toMatchObject({ id: ada.id, email: ada.email });
    expect((await ada.auth.mfa.getAuthenticatorAssuranceLevel()).data.currentLevel).toBe('aal2');
    expect((await signIn(employee)).user.id).toBe(ada.id);
    expect((await link(await signUp(), employee)).problem).toBe('identity_already_exists');

    expect(await unlink(ada, 'email')).toBe('email_conflict_identity_not_deletable');
    expect(await unlink(ada, provider)).toBeUndefined();
    expect(await unlink(ada, 'email')).toBe('single_identity_not_deletable');
    expect((await signIn(employee)).problem).toBe('provider_email_needs_verification');
  });

  test('without its password an account takes a verified address, and can set one again', async () => {
    const [ada, email] = [await signUp(), newEmail()];
    await link(ada, hire({ email, email_verified: true }));
    expect(await unlink(ada, 'email')).toBeUndefined();
    expect((await ada.auth.getUser()).data.user.email).toBe(email);
    await expect(server.signIn(email)).rejects.toMatchObject({ code: 'invalid_credentials' });
    await ada.auth.updateUser({ password: PASSWORD });
    expect(await unlink(ada, provider)).toBeUndefined();
    expect((await server.signIn(email)).user.id).toBe(ada.id);
  });

  test('two at once do not unlink the last, and nobody unlinks another’s', async () => {
    const ada = await signUp();
    const { identities } = (await link(ada, hire())).user;
    const stranger = await signUp();
    expect((await stranger.auth.unlinkIdentity(identities[1])).error.code).toBe(
      'identity_not_found',
    );
    const tabs = [ada, await server.signIn(ada.email)];
    const answers = await Promise.all(
      tabs.map(({ auth }, n) => auth.unlinkIdentity(identities[n])),
    );
    expect(answers.flatMap(({ error }) => error?.code ?? [])).toEqual([
      'single_identity_not_deletable',
    ]);
  });

  test('a colleague who is sent the provider’s address links nothing', async () => {
    const [mallory, employee] = [await signUp(), hire()];
    const { url } = (await mallory.auth.linkIdentity({ provider })).data;
    expect((await comeBack(browser(), url, { employee })).user).toBeNull();
    expect((await signIn(employee)).user.id).not.toBe(mallory.id);
    expect((await link(await server.signUp(), employee)).problem).toBe('validation_failed');
  });

  test('they change only just after signing in, and while that session lasts', async () => {
    const ada = await signUp();
    const { url } = (await ada.auth.linkIdentity({ provider })).data;
    const sql = `update auth.sessions set created_at = now() - interval '16 minutes' where user_id = $1`;
    await server.sql(sql, [ada.id]);
    expect(await unlink(ada, 'email')).toBe('reauthentication_needed');
    expect((await link(ada, hire())).problem).toBe('reauthentication_needed');
    await (await server.signIn(ada.email)).auth.signOut({ scope: 'others' });
    expect((await comeBack(ada, url, { employee: hire() })).problem).toBe('session_not_found');
    expect((await link(await server.signInAnonymously(), hire())).problem).toBe('no_authorization');
  });
});

test('the operator closes sign-up, and then passwords', { timeout: 180_000 }, async () => {
  const [ada, squatter] = [await signUp(), await signUp()];
  const squattersOwn = hire({ email: squatter.email });
  await link(squatter, squattersOwn);
  await link(ada, hire());
  const { auth } = browser();
  await auth.signInWithOtp({ email: ada.email });
  const token = await eventually(() => printedMail(server.output(), ada.email)[0].code);
  const codesOf = (answers) => new Set(answers.map(({ error }) => error?.code));

  await server.restart({ OPEN_SIGN_UP: 'false', CONFIRM_EMAIL: 'true' });
  const newcomers = [
    await auth.signUp({ email: newEmail(), password: PASSWORD }),
    await auth.signInWithOtp({ email: newEmail() }),
    await (await server.signInAnonymously()).auth.updateUser({ email: newEmail() }),
  ];
  expect(codesOf(newcomers)).toEqual(new Set(['signup_disabled']));
  expect((await signIn(hire())).problem).toBeUndefined();
  expect((await signIn(hire({ email: ada.email, email_verified: true }))).user.id).toBe(ada.id);
  await server.signIn(ada.email);
  await unlink(ada, provider);

  await server.restart({ PASSWORDS: 'false', CONFIRM_EMAIL: 'false' });
  const { email } = ada;
  const byMail = [
    await auth.signInWithPassword({ email, password: PASSWORD }),
    await auth.signInWithOtp({ email }),
    await auth.resetPasswordForEmail(email),
    await auth.verifyOtp({ email, token, type: 'email' }),
    await ada.auth.updateUser({ password: 'another one entirely' }),
  ];
  expect(codesOf(byMail)).toEqual(new Set(['email_provider_disabled']));
  expect(await (await request(server, '/auth/v1/settings')).json()).toMatchObject({
    external: { email: false, [provider]: true },
    disable_signup: true,
  });
  expect((await ada.rpc('whoami')).status).toBe(200);
  expect(await unlink(ada, provider)).toBe('single_identity_not_deletable');
  await server.signInAnonymously();

  const { user } = await signIn(hire({ email: squatter.email, email_verified: true }));
  expect(user.id).toBe(squatter.id);
  expect((await squatter.rpc('whoami')).status).toBe(401);
  expect((await signIn(squattersOwn)).problem).toBe('provider_email_needs_verification');
});
