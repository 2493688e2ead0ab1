import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { printedMail } from '../../support/mail.ts';
import { PASSWORD } from '../../support/server.ts';
import { destinationOf, eventually, fileServer, join, newEmail, request } from '../helpers.ts';

const server = await fileServer();
const NEW_PASSWORD = 'another long password';

function mailTo(email: string, place = 0) {
  return eventually(() => {
    const mail = printedMail(server.output(), email)[place];
    expect(mail).toBeDefined();
    return mail;
  });
}

async function refresh(refresh_token: string) {
  const response = await request(server, '/auth/v1/token?grant_type=refresh_token', {
    body: { refresh_token },
  });
  return (await response.json()).refresh_token;
}

const refreshTokenOf = async (client) =>
  (await client.auth.getSession()).data.session.refresh_token;

describe('passwords', () => {
  test('have their own errors', async () => {
    const [{ email }, { auth }] = [await server.signUp(), server.client()];
    expect((await auth.signInWithPassword({ email, password: 'wrong' })).error?.code).toBe(
      'invalid_credentials',
    );
    expect((await auth.signUp({ email: newEmail(), password: 'short' })).error?.code).toBe(
      'weak_password',
    );
    expect((await auth.signUp({ email, password: PASSWORD })).error?.code).toBe(
      'user_already_exists',
    );
  });

  test.each([
    { email: 5, password: 'x' },
    { email: 'a\u001b@b.c', password: PASSWORD },
    { data: [] },
    [],
    '{',
  ])('a sign-up with %j is the caller’s mistake', async (body) =>
    expect((await request(server, '/auth/v1/signup', { body })).status).toBe(400),
  );

  test('a second sign-up does not take over an unconfirmed account', async () => {
    const { email, user } = await server.signUp();
    await server.sql('update auth.users set email_confirmed_at = null where id = $1', [user.id]);
    const { data } = await server.client().auth.signUp({ email, password: NEW_PASSWORD });
    expect(data.session).toBeNull();
  });

  test('a change ends the other sessions', async () => {
    const here = await server.signUp();
    const elsewhere = await server.signIn(here.email);
    expect((await here.auth.updateUser({ password: NEW_PASSWORD })).error).toBeNull();
    expect((await elsewhere.auth.refreshSession()).error).not.toBeNull();
    expect((await here.auth.refreshSession()).error).toBeNull();
    await server.signIn(here.email, NEW_PASSWORD);
  });

  test('a change after a quarter of an hour needs an emailed code, which works once', async () => {
    const { auth, email, user } = await server.signUp();
    await server.sql(
      `update auth.sessions set created_at = now() - interval '16 minutes' where user_id = $1`,
      [user.id],
    );
    const change = async (nonce?: string) =>
      (await auth.updateUser({ password: NEW_PASSWORD, nonce })).error?.code;
    expect(await change()).toBe('reauthentication_needed');
    const { error } = await auth.updateUser({ email: newEmail() });
    expect(error?.code).toBe('reauthentication_needed');
    expect((await auth.updateUser({ data: { name: 'Ada' } })).error).toBeNull();

    await auth.reauthenticate();
    const { code } = await mailTo(email);
    const asSignIn = { email, token: code, type: 'reauthentication' };
    expect((await request(server, '/auth/v1/verify', { body: asSignIn })).status).toBe(400);
    expect(await change('wrong')).toBe('reauthentication_not_valid');
    expect(await change(code)).toBeUndefined();
    expect(await change(code)).toBe('reauthentication_not_valid');
  });
});

describe('sessions', () => {
  test('tabs that refresh at once all get the same new token', async () => {
    const token = await refreshTokenOf(await server.signUp());
    const tokens = await Promise.all(Array.from({ length: 8 }, () => refresh(token)));
    expect([...new Set(tokens)]).toEqual([expect.any(String)]);
  });

  test('an old token is tolerated for ten seconds, and after that ends the session', async () => {
    const first = await refreshTokenOf(await server.signUp());
    const second = await refresh(first);
    const third = await refresh(second);
    expect(await refresh(first)).toBe(third);

    await server.sql(`update auth.refresh_tokens set updated_at = now() - interval '11 seconds'`);
    expect(await refresh(second)).toBe(third);
    expect(await refresh(first)).toBeUndefined();
    expect(await refresh(third)).toBeUndefined();
  });

  test('signing out ends one device, or all', async () => {
    const first = await server.signUp();
    const [second, third] = [await server.signIn(first.email), await server.signIn(first.email)];
    await first.auth.signOut({ scope: 'local' });
    expect((await second.auth.refreshSession()).error).toBeNull();
    await second.auth.signOut();
    expect((await third.auth.refreshSession()).error).not.toBeNull();
  });

  test('a token that was signed out is refused at once, on its open socket too', async () => {
    const [here, stranger] = [await server.signUp(), await server.signUp()];
    const there = await server.signIn(here.email);
    await there.rpc('set_pass', { topic: 'team', may_write: true });
    const signedOut = await join(there, 'team', { private: true });
    const unaffected = await join(stranger, 'lobby');

    await here.auth.signOut({ scope: 'global' });
    expect((await there.rpc('whoami')).status).toBe(401);
    const headers = { authorization: `Bearer ${there.token}` };
    const change = { method: 'PUT', headers, body: { email: newEmail() } };
    expect((await request(server, '/auth/v1/user', change)).status).toBe(403);
    await eventually(() =>
      expect(signedOut.states.slice(0, 3)).toEqual([
        'SUBSCRIBED',
        'CHANNEL_ERROR',
        'CHANNEL_ERROR',
      ]),
    );
    expect(unaffected.states).toEqual(['SUBSCRIBED']);
  });

  test('a banned account gets none', async () => {
    const { auth, email, user } = await server.signUp();
    await server.sql(
      `update auth.users set banned_until = now() + interval '1 day' where id = $1`,
      [user.id],
    );
    expect((await auth.refreshSession()).error?.code).toBe('user_banned');
    await expect(server.signIn(email)).rejects.toMatchObject({ code: 'user_banned' });
  });
});

describe('mail, printed on the console', () => {
  test('signs in by code, once', async () => {
    const [{ email }, { auth }] = [await server.signUp(), server.client()];
    await auth.signInWithOtp({ email, options: { shouldCreateUser: false } });
    const proof = { email, token: (await mailTo(email)).code, type: 'email' } as const;
    expect((await auth.verifyOtp(proof)).data.user?.email).toBe(email);
    expect((await auth.verifyOtp(proof)).error?.code).toBe('otp_expired');
  });

  test('signs in by link', async () => {
    const { email } = await server.signUp();
    await server
      .client()
      .auth.signInWithOtp({ email, options: { emailRedirectTo: `${server.url}/boards?a=1` } });
    expect((await destinationOf((await mailTo(email)).link)).href).toMatch(
      `${server.url}/boards?a=1#access_token=`,
    );
  });

  test('recovers a password over PKCE, only in the browser that asked', async () => {
    const { email } = await server.signUp();
    const { auth } = server.client({ auth: { flowType: 'pkce' } });
    const events: string[] = [];
    auth.onAuthStateChange((event) => void events.push(event));
    await auth.resetPasswordForEmail(email, { redirectTo: `${server.url}/reset` });
    const destination = await destinationOf((await mailTo(email)).link);
    const code = destination.searchParams.get('code')!;
    expect([destination.pathname, destination.hash]).toEqual(['/reset', '']);

    const stolen = { auth_code: code, code_verifier: 'x'.repeat(50) };
    expect((await request(server, '/auth/v1/token?grant_type=pkce', { body: stolen })).ok).toBe(
      false,
    );
    expect((await auth.exchangeCodeForSession(code)).error).toBeNull();
    await expect.poll(() => events).toContain('PASSWORD_RECOVERY');
    await auth.updateUser({ password: NEW_PASSWORD });
    await server.signIn(email, NEW_PASSWORD);
  });

  test('changes an address once the new one is proved', async () => {
    const [{ auth, email: old }, email] = [await server.signUp(), newEmail()];
    expect((await auth.updateUser({ email })).data.user).toMatchObject({
      email: old,
      new_email: email,
    });
    await auth.verifyOtp({ email, token: (await mailTo(email)).code, type: 'email_change' });
    await server.signIn(email);
  });

  test.each([
    ['/new-password?next=%2Ffiles', 'recovery'],
    ['/sign-in', 'magiclink'],
  ])('a link to %s outlasts a scanner, and works in any browser', async (page, type) => {
    const { email } = await server.signUp();
    const [{ auth }, redirectTo] = [
      server.client({ auth: { flowType: 'pkce' } }),
      server.url + page,
    ];
    await (type === 'recovery'
      ? auth.resetPasswordForEmail(email, { redirectTo })
      : auth.signInWithOtp({ email, options: { emailRedirectTo: redirectTo } }));
    const [address, fragment] = (await mailTo(email)).link.split('#');
    expect(address).toBe(redirectTo);
    await fetch(address);

    const proof = Object.fromEntries(new URLSearchParams(fragment));
    expect(proof.type).toBe(type);
    const elsewhere = server.client().auth;
    expect((await elsewhere.verifyOtp(proof as never)).data.user?.email).toBe(email);
    expect((await elsewhere.verifyOtp(proof as never)).error?.code).toBe('otp_expired');
  });

  test.each([
    ['signing out everywhere', ({ auth }) => auth.signOut({ scope: 'global' })],
    ['signing the others out', ({ auth }) => auth.signOut({ scope: 'others' })],
    ['a new password', ({ auth }) => auth.updateUser({ password: NEW_PASSWORD })],
  ])('%s ends what was mailed before it', async (_name, act) => {
    const [ada, wanted, stranger] = [await server.signUp(), newEmail(), server.client().auth];
    const halfway = server.client({ auth: { flowType: 'pkce' } }).auth;
    await halfway.signInWithOtp({ email: ada.email });
    const opened = await destinationOf((await mailTo(ada.email)).link);
    await stranger.resetPasswordForEmail(ada.email);
    await ada.auth.updateUser({ email: wanted });

    expect((await act(ada)).error).toBeNull();
    const exchange = await halfway.exchangeCodeForSession(opened.searchParams.get('code')!);
    expect(exchange.error?.code).toBe('flow_state_not_found');
    for (const mail of [await mailTo(ada.email, 1), await mailTo(wanted)]) {
      expect((await destinationOf(mail.link)).hash).toContain('otp_expired');
    }
    await stranger.resend({ type: 'email_change', email: ada.email });
    await stranger.resetPasswordForEmail(ada.email);
    const { code } = await mailTo(ada.email, 2);
    const { error } = await stranger.verifyOtp({ email: ada.email, token: code, type: 'recovery' });
    expect(error).toBeNull();
    expect(printedMail(server.output(), wanted)).toHaveLength(1);
  });

  test('a new address ends what was mailed to the old one', async () => {
    const [{ auth, email: old }, email] = [await server.signUp(), newEmail()];
    await server.client().auth.resetPasswordForEmail(old);
    await auth.updateUser({ email });
    await auth.verifyOtp({ email, token: (await mailTo(email)).code, type: 'email_change' });
    expect((await destinationOf((await mailTo(old)).link)).hash).toContain('otp_expired');
  });

  test('an address that was taken meanwhile is refused', async () => {
    const [{ auth }, email] = [await server.signUp(), newEmail()];
    await auth.updateUser({ email });
    await server.signUp(email);
    const proof = { email, token: (await mailTo(email)).code, type: 'email_change' } as const;
    expect((await auth.verifyOtp(proof)).error?.code).toBe('email_exists');
  });

  test('a code lasts an hour', async () => {
    const { auth, email, user } = await server.signUp();
    await auth.resetPasswordForEmail(email);
    await server.sql(
      `update auth.users set recovery_sent_at = now() - interval '61 minutes' where id = $1`,
      [user.id],
    );
    const proof = { email, token: (await mailTo(email)).code, type: 'recovery' } as const;
    expect((await auth.verifyOtp(proof)).error?.code).toBe('otp_expired');
  });

  test.each(['https://example.com/', 'http://127.0.0.1:1/'])(
    'never leads to %s',
    async (redirectTo) => {
      const { email } = await server.signUp();
      await server.client().auth.resetPasswordForEmail(email, { redirectTo });
      const link = new URL((await mailTo(email)).link);
      expect(link.origin).toBe(server.url);
      link.searchParams.set('redirect_to', redirectTo);
      expect((await destinationOf(link.href)).origin).toBe(server.url);
    },
  );

  test('a code is of no use without naming its account', async () => {
    const [{ email }, { auth }] = [await server.signUp(), server.client()];
    await auth.resetPasswordForEmail(email);
    const { code, link } = await mailTo(email);
    const verify = async (proof) =>
      (await auth.verifyOtp({ type: 'recovery', ...proof })).error?.code;
    expect(
      await verify({
        token_hash: createHash('sha256')
          .update(email + code)
          .digest('hex'),
      }),
    ).toBe('otp_expired');
    expect(await verify({ email: email.slice(0, -1), token: `m${code}` })).toBe('otp_expired');
    expect(await verify({ token_hash: new URL(link).searchParams.get('token') })).toBeUndefined();
  });
});

test('a request needs the key', async () => {
  const headers = { apikey: 'wrong' };
  expect((await request(server, '/auth/v1/signup', { body: {}, headers })).status).toBe(401);
});

test('no provider is offered unless it is configured', async () => {
  const { external, mailer_autoconfirm } = await (
    await request(server, '/auth/v1/settings')
  ).json();
  expect(external).toMatchObject({
    github: false,
    google: false,
    email: true,
    anonymous_users: true,
  });
  expect(mailer_autoconfirm).toBe(true);
});
