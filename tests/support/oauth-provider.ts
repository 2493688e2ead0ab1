import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

export interface Person {
  id: number;
  name: string;
  email: string;
  verified?: boolean;
}

const CLIENT = { id: 'tallywall-client', secret: 'oauth-secret-1234' };

/**
 * Stands in for GitHub and Google. Start the server with `env`, and call `signInAs` before each
 * sign-in: the provider then sends the browser straight back, as for a returning visitor.
 */
export async function startOAuthProvider() {
  const keys = await generateKeyPair('RS256');
  const people = new Map<string, Person>();
  let visitor: Person | undefined;
  const bearer = (c) => people.get(c.req.header('authorization').replace('Bearer ', ''))!;

  const idToken = ({ id, name, email, verified = true }: Person) =>
    new SignJWT({ sub: String(id), name, email, email_verified: verified })
      .setProtectedHeader({ alg: 'RS256' })
      .setIssuer('https://accounts.google.com')
      .setAudience(CLIENT.id)
      .setExpirationTime('5m')
      .sign(keys.privateKey);

  const app = new Hono()
    .on('GET', ['/login/oauth/authorize', '/o/oauth2/v2/auth'], (c) => {
      const { redirect_uri, state } = c.req.query();
      const code = randomUUID();
      if (visitor) people.set(code, visitor);
      const answer: Record<string, string> = visitor ? { code } : { error: 'access_denied' };
      return c.redirect(`${redirect_uri}?${new URLSearchParams({ state, ...answer }).toString()}`);
    })
    .on('POST', ['/login/oauth/access_token', '/token'], async (c) => {
      const { code, client_secret } = await c.req.parseBody<Record<string, string>>();
      const person = people.get(code);
      if (!person || client_secret !== CLIENT.secret)
        return c.json({ error: 'invalid_grant' }, 400);
      return c.json({ access_token: code, id_token: await idToken(person) });
    })
    .get('/oauth2/v3/certs', async (c) => c.json({ keys: [await exportJWK(keys.publicKey)] }))
    .get('/api/v3/user', (c) => c.json({ id: bearer(c).id, name: bearer(c).name, login: 'login' }))
    .get('/api/v3/user/emails', (c) =>
      c.json([{ email: bearer(c).email, verified: bearer(c).verified ?? true, primary: true }]),
    );

  const server = serve({
    fetch: app.fetch,
    hostname: '127.0.0.1',
    port: 0,
    overrideGlobalObjects: false,
  });
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    env: {
      GITHUB_CLIENT_ID: CLIENT.id,
      GITHUB_CLIENT_SECRET: CLIENT.secret,
      GITHUB_OAUTH_URL: url,
      GOOGLE_CLIENT_ID: CLIENT.id,
      GOOGLE_CLIENT_SECRET: CLIENT.secret,
      GOOGLE_OAUTH_URL: url,
    },
    /** With nobody, the visitor declines. */
    signInAs(person?: Person) {
      visitor = person;
    },
    stop: () => void server.close(),
  };
}
