/** The services that can vouch for a person, by OAuth 2's authorization code flow. */
import { createRemoteJWKSet } from 'jose';
import { z } from 'zod';
import { COMPANY_PROVIDER } from '../../model/sign-in.ts';
import type { Settings } from '../settings.ts';
import { companyProvider } from './company-provider.ts';
import { checkIdToken, type GivenToken } from './id-tokens.ts';

const TIMEOUT_MS = 10_000;

export interface Profile {
  /** The provider's id for the person. */
  sub: string;
  /** Whose id that is, where the operator can put another provider under the same name. */
  issuer?: string;
  name?: string | null;
  avatarUrl?: string | null;
  /** The addresses that the provider has verified, the main one first. None unless that one is. */
  emails: string[];
  /** Only ever shown. */
  unverifiedEmail?: string;
  accessToken?: string;
}

/** What ties a provider's answer to the request for it. */
export interface FlowSecrets {
  verifier: string;
  nonce: string;
}

export interface Provider {
  /** Where the person signs in. `query` has `redirect_uri`, `state` and any hints. */
  authorizeUrl(
    query: Record<string, string>,
    moreScopes: string[],
    flow: FlowSecrets,
  ): Promise<string>;
  /** `answer` is the address that the provider sent the browser back to. */
  profileFor(answer: URL, flow: FlowSecrets): Promise<Profile>;
  profileOfToken?: (given: GivenToken) => Promise<Profile>;
}

const grantSchema = z.object({ access_token: z.string(), id_token: z.string().optional() });

interface Endpoints {
  clientId: string;
  secret: string;
  authorize: string;
  token: string;
  scopes: string[];
  profileOf(grant: z.infer<typeof grantSchema>): Promise<Profile>;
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
    async authorizeUrl(query, moreScopes) {
      const scope = [...endpoints.scopes, ...moreScopes].join(' ');
      const search = new URLSearchParams({ ...query, client_id, scope, response_type: 'code' });
      return `${endpoints.authorize}?${search.toString()}`;
    },
    async profileFor({ origin, pathname, searchParams }) {
      const [code, redirect_uri] = [searchParams.get('code') ?? '', origin + pathname];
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
  async function profileOfToken(given: GivenToken): Promise<Profile> {
    const claims = googleClaims.parse(
      await checkIdToken(given, keys, { issuer, audience: clientId }),
    );
    const emails = claims.email_verified ? [claims.email] : [];
    return { sub: claims.sub, name: claims.name, avatarUrl: claims.picture, emails };
  }
  const flow = oauthProvider({
    clientId,
    secret,
    authorize: at('accounts.google.com', '/o/oauth2/v2/auth').href,
    token: at('oauth2.googleapis.com', '/token').href,
    scopes: ['openid', 'email', 'profile'],
    profileOf: ({ id_token = '' }) => profileOfToken({ token: id_token }),
  });
  return { ...flow, profileOfToken };
}

/** Every provider by its name in supabase-js, with no entry's value unless it is configured. */
export function providersOf(settings: Settings): Map<string, Provider | undefined> {
  const configured = (prefix: 'GITHUB' | 'GOOGLE', create: typeof github): Provider | undefined => {
    const [id, secret] = [settings[`${prefix}_CLIENT_ID`], settings[`${prefix}_CLIENT_SECRET`]];
    return id && secret ? create(id, secret, settings[`${prefix}_OAUTH_URL`]) : undefined;
  };
  const { OIDC_ISSUER: issuer, OIDC_CLIENT_ID = '', OIDC_CLIENT_SECRET = '' } = settings;
  return new Map([
    [
      COMPANY_PROVIDER,
      issuer ? companyProvider(issuer, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET) : undefined,
    ],
    ['github', configured('GITHUB', github)],
    ['google', configured('GOOGLE', google)],
  ]);
}
