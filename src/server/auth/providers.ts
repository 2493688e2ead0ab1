/** The services that can vouch for a person, by OAuth 2's authorization code flow. */
import { createRemoteJWKSet, jwtVerify } from 'jose';
import { z } from 'zod';
import type { Settings } from '../settings.ts';

const TIMEOUT_MS = 10_000;

export interface Profile {
  /** The provider's id for the person. */
  sub: string;
  name?: string | null;
  avatarUrl?: string | null;
  /** The addresses that the provider has verified, the main one first. None unless that one is. */
  emails: string[];
  accessToken: string;
}

export interface Provider {
  /** Where the person signs in. `query` has `redirect_uri`, `state` and any hints. */
  authorizeUrl(query: Record<string, string>, moreScopes: string[]): string;
  profileFor(code: string, redirectUri: string): Promise<Profile>;
}

const grantSchema = z.object({ access_token: z.string(), id_token: z.string().optional() });

interface Endpoints {
  clientId: string;
  secret: string;
  authorize: string;
  token: string;
  scopes: string[];
  profileOf(grant: z.infer<typeof grantSchema>): Promise<Omit<Profile, 'accessToken'>>;
}

async function fetchJson(url: string, headers: object, body?: URLSearchParams): Promise<unknown> {
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { accept: 'application/json', ...headers },
    body,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.json();
}

function oauthProvider(endpoints: Endpoints): Provider {
  const { clientId: client_id, secret: client_secret } = endpoints;
  return {
    authorizeUrl(query, moreScopes) {
      const scope = [...endpoints.scopes, ...moreScopes].join(' ');
      const search = new URLSearchParams({ ...query, client_id, scope, response_type: 'code' });
      return `${endpoints.authorize}?${search.toString()}`;
    },
    async profileFor(code, redirect_uri) {
      const form = { client_id, client_secret, code, redirect_uri };
      const body = new URLSearchParams({ ...form, grant_type: 'authorization_code' });
      const grant = grantSchema.parse(await fetchJson(endpoints.token, {}, body));
      return { ...(await endpoints.profileOf(grant)), accessToken: grant.access_token };
    },
  };
}

const name = z.string().nullish();
const githubUser = z.object({ id: z.number(), name, avatar_url: name });
const githubEmails = z.array(
  z.object({ email: z.string(), verified: z.boolean(), primary: z.boolean() }),
);

function github(clientId: string, secret: string, enterprise?: string): Provider {
  const site = enterprise?.replace(/\/$/, '') ?? 'https://github.com';
  const api = enterprise ? `${site}/api/v3` : 'https://api.github.com';
  return oauthProvider({
    clientId,
    secret,
    authorize: `${site}/login/oauth/authorize`,
    token: `${site}/login/oauth/access_token`,
    scopes: ['user:email'],
    async profileOf({ access_token }) {
      const headers = { authorization: `Bearer ${access_token}` };
      const user = githubUser.parse(await fetchJson(`${api}/user`, headers));
      const verified = githubEmails
        .parse(await fetchJson(`${api}/user/emails`, headers))
        .filter((it) => it.verified)
        .sort((a, b) => Number(b.primary) - Number(a.primary));
      const emails = verified[0]?.primary ? verified.map(({ email }) => email) : [];
      return { sub: String(user.id), name: user.name, avatarUrl: user.avatar_url, emails };
    },
  });
}

const googleClaims = z.object({
  sub: z.string(),
  name,
  picture: name,
  email: z.string(),
  email_verified: z.boolean().optional(),
});

function google(clientId: string, secret: string, elsewhere?: string): Provider {
  const at = (host: string, path: string): URL => new URL(path, elsewhere ?? `https://${host}`);
  const keys = createRemoteJWKSet(at('www.googleapis.com', '/oauth2/v3/certs'));
  const issuer = ['https://accounts.google.com', 'accounts.google.com'];
  return oauthProvider({
    clientId,
    secret,
    authorize: at('accounts.google.com', '/o/oauth2/v2/auth').href,
    token: at('oauth2.googleapis.com', '/token').href,
    scopes: ['openid', 'email', 'profile'],
    async profileOf({ id_token = '' }) {
      const { payload } = await jwtVerify(id_token, keys, { issuer, audience: clientId });
      const claims = googleClaims.parse(payload);
      const emails = claims.email_verified ? [claims.email] : [];
      return { sub: claims.sub, name: claims.name, avatarUrl: claims.picture, emails };
    },
  });
}

/** Every provider by its name in supabase-js, with no entry's value unless it is configured. */
export function providersOf(settings: Settings): Map<string, Provider | undefined> {
  const configured = (prefix: 'GITHUB' | 'GOOGLE', create: typeof github): Provider | undefined => {
    const [id, secret] = [settings[`${prefix}_CLIENT_ID`], settings[`${prefix}_CLIENT_SECRET`]];
    return id && secret ? create(id, secret, settings[`${prefix}_OAUTH_URL`]) : undefined;
  };
  return new Map([
    ['github', configured('GITHUB', github)],
    ['google', configured('GOOGLE', google)],
  ]);
}
