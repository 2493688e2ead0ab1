// A stand-in for Google Sheets: its export by link, its token endpoint and its API.
import { exportPKCS8, generateKeyPair, jwtVerify } from 'jose';
import { startSite } from './web.ts';

const SIGN_IN = {
  headers: { 'content-type': 'text/html' },
  body: '<!DOCTYPE html><title>Sign in</title>',
};
const json = (value: object, status = 200) => ({ status, body: JSON.stringify(value) });

/** `tabs` has each tab's rows by its `gid`. Exported, a number is shown with two decimals. */
export async function startGoogle(tabs: Record<number, unknown[][]>) {
  const { publicKey, privateKey } = await generateKeyPair('RS256', { extractable: true });
  const shown = (cell) => (typeof cell === 'number' ? cell.toFixed(2) : cell);
  const files = await startSite(({ url }) => ({
    headers: {
      'content-disposition': `attachment; filename="Q1.csv"; filename*=UTF-8''Q1%20-%20Sales.csv`,
    },
    body: tabs[url.searchParams.get('gid')].map((row) => row.map(shown).join()).join('\r\n'),
  }));

  async function token(body: string) {
    const form = new URLSearchParams(body);
    const expected = {
      audience: `${site.url}/token`,
      issuer: google.account.client_email,
      maxTokenAge: '1h',
    };
    const verified = await jwtVerify(form.get('assertion'), publicKey, expected).catch(
      () => undefined,
    );
    const isSound =
      form.get('grant_type') === 'urn:ietf:params:oauth:grant-type:jwt-bearer' &&
      verified?.payload.scope === 'https://www.googleapis.com/auth/spreadsheets.readonly';
    return isSound ? json({ access_token: 'ya29.token' }) : json({ error: 'invalid_grant' }, 400);
  }

  function api({ pathname, searchParams }: URL) {
    const gid = /values\/'Bo''s (\d+)'$/.exec(decodeURIComponent(pathname))?.[1];
    const sheets = Object.keys(tabs).map((id) => ({
      properties: { sheetId: Number(id), title: `Bo's ${id}` },
    }));
    if (!gid) return json({ properties: { title: 'Q1' }, sheets });
    const isRaw = searchParams.get('valueRenderOption') === 'UNFORMATTED_VALUE';
    const trimmed = tabs[gid].map((row) =>
      row.slice(0, row.findLastIndex((cell) => cell !== '') + 1),
    );
    return json({ values: isRaw ? trimmed : trimmed.map((row) => row.map(shown)) });
  }

  const site = await startSite(({ url, headers, body }) => {
    if (url.pathname === '/token') return token(body);
    if (url.pathname === '/signin') return SIGN_IN;
    if (url.pathname.startsWith('/v4/spreadsheets/SHEET')) {
      return headers.authorization === 'Bearer ya29.token' && google.isSharedWithAccount
        ? api(url)
        : json({}, 403);
    }
    if (url.pathname !== '/spreadsheets/d/SHEET/export' || url.searchParams.get('format') !== 'csv')
      return SIGN_IN;
    const location = google.isPublic
      ? `${files.url}/?gid=${url.searchParams.get('gid') ?? 0}`
      : '/signin';
    return { status: 307, headers: { location } };
  });

  const google = {
    url: site.url,
    link: (gid: number) => `${site.url}/spreadsheets/d/SHEET/edit?usp=sharing#gid=${gid}`,
    account: {
      client_email: 'reader@project.example',
      private_key: await exportPKCS8(privateKey),
      token_uri: `${site.url}/token`,
    },
    isPublic: true,
    isSharedWithAccount: true,
  };
  return google;
}
