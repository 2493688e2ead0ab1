import { afterAll, describe, expect, test } from 'vitest';
import { type Person, startOAuthProvider } from '../../support/oauth-provider.ts';
import { destinationOf, fileServer, newEmail, request } from '../helpers.ts';

const standIn = await startOAuthProvider();
afterAll(() => standIn.stop());
const server = await fileServer({ env: standIn.env });
let people = 0;

describe.each(['github', 'google'] as const)('%s', (provider) => {
  /** Follows the redirects as a browser would: to the provider, to the callback, to the app. */
  async function signIn(person?: Partial<Person> & { email: string }) {
    standIn.signInAs(person && { id: ++people, name: 'Ada Lovelace', ...person });
    const { auth } = server.client({ auth: { flowType: 'pkce' } });
    const { data } = await auth.signInWithOAuth({
      provider,
      options: { redirectTo: `${server.url}/back` },
    });
    const atProvider = await destinationOf(data.url!);
    expect(atProvider.origin).toBe(standIn.url);
    const back = await destinationOf((await destinationOf(atProvider.href)).href);
    const code = back.searchParams.get('code');
    return { back, user: code && (await auth.exchangeCodeForSession(code)).data.user };
  }

  test('is offered, and signs a newcomer in', async () => {
    expect((await (await request(server, '/auth/v1/settings')).json()).external[provider]).toBe(
      true,
    );
    const email = newEmail();
    const { back, user } = await signIn({ email });
    expect(back.pathname).toBe('/back');
    expect(user).toMatchObject({ email, user_metadata: { full_name: 'Ada Lovelace' } });
  });

  test('joins an existing account only by a verified address', async () => {
    const { email, user } = await server.signUp();
    const { back } = await signIn({ email, verified: false });
    expect(back.searchParams.get('error_code')).toBe('provider_email_needs_verification');
    expect((await signIn({ email })).user).toMatchObject({ id: user.id });
  });

  test('leaves no password on an account whose address was never proved', async () => {
    const { email, user } = await server.signUp();
    await server.sql('update auth.users set email_confirmed_at = null where id = $1', [user.id]);
    expect((await signIn({ email })).user).toMatchObject({ id: user.id });
    await expect(server.signIn(email)).rejects.toMatchObject({ code: 'invalid_credentials' });
  });

  test('knows a person again under another address, and keeps the name that they chose', async () => {
    const { email, user } = await server.signUp(undefined, { name: 'Countess' });
    const id = ++people;
    await signIn({ id, email });
    expect((await signIn({ id, email: newEmail() })).user).toMatchObject({
      id: user.id,
      email,
      user_metadata: { name: 'Countess' },
      app_metadata: { providers: ['email', provider] },
    });
  });

  test('takes an answer once, and only with a code that the provider gave', async () => {
    const link = `${server.url}/auth/v1/authorize?provider=${provider}`;
    const state = (await destinationOf(link)).searchParams.get('state');
    const answer = async () =>
      (await destinationOf(`${server.url}/auth/v1/callback?state=${state}&code=made-up`)).hash;
    expect(await answer()).toContain('error=server_error');
    expect(await answer()).toContain('error_code=bad_oauth_state');
  });

  test('reports a visitor who declines', async () => {
    expect((await signIn()).back.searchParams.get('error')).toBe('access_denied');
  });

  test('cannot be told to answer elsewhere', async () => {
    const link = `${server.url}/auth/v1/authorize?provider=${provider}&redirect_uri=https://example.com`;
    expect((await destinationOf(link)).searchParams.get('redirect_uri')).toBe(
      `${server.url}/auth/v1/callback`,
    );
  });
});
