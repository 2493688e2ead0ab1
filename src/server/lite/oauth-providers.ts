import type { Handler } from 'hono';
import type { Settings } from '../settings.ts';
import type { Fetch } from './app.ts';

const GOOGLE = /^https:\/\/(accounts\.google|(oauth2|www)\.googleapis)\.com(?=\/)/;
const AUTHORIZE_PARAMETERS = [
  'provider',
  'redirect_to',
  'scopes',
  'code_challenge',
  'code_challenge_method',
  'prompt',
  'login_hint',
];

interface Provider {
  enabled: boolean;
  client_id: string;
  secret: string;
  url?: string;
}

export function providersOf(settings: Settings): Record<'github' | 'google', Provider> {
  const provider = (id = '', secret = ''): Provider => ({
    enabled: id !== '',
    client_id: id,
    secret,
  });
  return {
    github: {
      ...provider(settings.GITHUB_CLIENT_ID, settings.GITHUB_CLIENT_SECRET),
      url: settings.GITHUB_OAUTH_URL ?? '',
    },
    google: provider(settings.GOOGLE_CLIENT_ID, settings.GOOGLE_CLIENT_SECRET),
  };
}

function relocated(url: string, { GOOGLE_OAUTH_URL }: Settings): string {
  return GOOGLE_OAUTH_URL ? url.replace(GOOGLE, new URL(GOOGLE_OAUTH_URL).origin) : url;
}

/** Lite has a setting for GitHub's address, but Google's is written into its calls to `fetch`. */
export function relocateGoogle(settings: Settings): void {
  if (!settings.GOOGLE_OAUTH_URL) return;
  const { fetch } = globalThis;
  globalThis.fetch = (input, init) =>
    fetch(typeof input === 'string' ? relocated(input, settings) : input, init);
}

/** Lite passes unknown parameters on to the provider, where they would replace `redirect_uri`. */
export function authorize(lite: Fetch, settings: Settings): Handler {
  return async (c) => {
    const url = new URL(c.req.url);
    const known = [...url.searchParams].filter(([name]) => AUTHORIZE_PARAMETERS.includes(name));
    url.search = new URLSearchParams(known).toString();
    const response = await lite(new Request(url, { headers: c.req.raw.headers }));
    const location = response.headers.get('location');
    return location ? c.redirect(relocated(location, settings)) : response;
  };
}
