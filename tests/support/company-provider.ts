import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { decodeJwt, exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'tallywall', client_secret: 'a secret: 100% + more' };

const LOGIN_PAGE = `<!doctype html><title>Acme</title><form>
  <label>Employee <input name="employee"></label>
  <button>Allow</button> <button name="cancel" value="yes">Cancel</button></form>`;

/** A real OpenID Connect provider on loopback. Start the server with `env`, then `register` it. */
export async function startCompanyProvider() {
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const jwks = { keys: [{ ...(await exportJWK(privateKey)), kid: 'one' }] };
  const listener = http.createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;

  /** Claims by employee. Anyone else has a verified address at acme.example. */
  const staff = new Map<string, object>();
  const faults: { isDown?: boolean; claims?: object; key?: CryptoKey } = {};

  function idToken(claims: object, key = privateKey) {
    const iat = Math.floor(Date.now() / 1000);
    return new SignJWT({ iss: issuer, aud: CLIENT.client_id, iat, exp: iat + 300, ...claims })
      .setProtectedHeader({ alg: 'RS256', kid: 'one' })
      .sign(key);
  }

  async function interact(provider: Provider, request, response) {
    const { employee, cancel } = Object.fromEntries(new URL(request.url, issuer).searchParams);
    if (cancel) return provider.interactionFinished(request, response, { error: 'access_denied' });
    if (!employee) return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
    const grant = new provider.Grant({ accountId: employee, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email profile');
    const result = { login: { accountId: employee }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  function register(siteUrl: string) {
    const provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${siteUrl}/auth/v1/callback`] }],
      jwks,
      pkce: { required: () => true },
      cookies: { keys: ['for tests'] },
      features: { devInteractions: { enabled: false } },
      claims: { email: ['email', 'email_verified', 'xms_edov'], profile: ['name'] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_context, sub) => ({
        accountId: sub,
        claims: () => ({
          sub,
          name: sub,
          ...(staff.get(sub) ?? { email: `${sub}@acme.example`, email_verified: true }),
        }),
      }),
    });
    provider.use(async (context, next) => {
      await next();
      if (context.path !== '/token' || !(faults.claims || faults.key)) return;
      const claims = { ...decodeJwt(context.body.id_token), ...faults.claims };
      context.body.id_token = await idToken(claims, faults.key);
    });
    const answer = provider.callback();
    listener.removeAllListeners('request').on('request', (request, response) => {
      if (faults.isDown) request.socket.destroy();
      else if (request.url.startsWith('/interaction/')) void interact(provider, request, response);
      else void answer(request, response);
    });
  }

  /** Does at the provider what a browser would, and resolves to where that sends it back to. */
  async function visit(start: string, form: Record<string, string>) {
    const cookies = new Map<string, string>();
    let url = new URL(start);
    while (url.origin === issuer) {
      if (url.pathname.startsWith('/interaction/')) url.search = String(new URLSearchParams(form));
      const cookie = [...cookies.values()].join('; ');
      const { headers } = await fetch(url, { redirect: 'manual', headers: { cookie } });
      for (const it of headers.getSetCookie()) cookies.set(it.split('=')[0], it.split(';')[0]);
      if (!headers.has('location')) throw new Error(`The provider stopped at ${url.href}`);
      url = new URL(headers.get('location'), url);
    }
    return url;
  }

  return {
    issuer,
    env: {
      OIDC_ISSUER: issuer,
      OIDC_CLIENT_ID: CLIENT.client_id,
      OIDC_CLIENT_SECRET: CLIENT.client_secret,
      OIDC_NAME: 'Acme',
    },
    staff,
    faults,
    mend: () => Object.assign(faults, { isDown: false, claims: undefined, key: undefined }),
    idToken,
    register,
    visit,
    stop() {
      listener.close();
      listener.closeAllConnections();
    },
  };
}
