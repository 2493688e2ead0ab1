import { importPKCS8, SignJWT } from 'jose';
import Papa from 'papaparse';
import * as z from 'zod/mini';
import type { Link } from '../../../model/source.ts';
import { OutsideFailure } from '../../outbound/failure.ts';
import type { OutboundAnswer } from '../../outbound/guard.ts';
import type { FetchedFile, Fetching } from '../contract.ts';
import { dataIn, get } from '../get.ts';

const SCOPE = 'https://www.googleapis.com/auth/spreadsheets.readonly';
const TOKEN_URL = 'https://oauth2.googleapis.com/token';
const MAX_TOKEN_BYTES = 65_536;

type Account = NonNullable<Link['service_account']>;

const tokenSchema = z.object({ access_token: z.string() });
const workbookSchema = z.object({
  properties: z.object({ title: z.string() }),
  sheets: z.array(
    z.object({ properties: z.object({ sheetId: z._default(z.number(), 0), title: z.string() }) }),
  ),
});
const valuesSchema = z.object({ values: z._default(z.array(z.array(z.unknown())), []) });

function parsed<Value>(schema: z.ZodMiniType<Value>, { body, url }: OutboundAnswer): Value {
  try {
    return schema.parse(JSON.parse(String(body)));
  } catch {
    throw new OutsideFailure(`${url.host} did not answer as Google does.`);
  }
}

async function accessToken(account: Account, { guard, signal }: Fetching): Promise<string> {
  const url = account.token_uri ?? TOKEN_URL;
  const key = await importPKCS8(account.private_key, 'RS256').catch(() => {
    throw new OutsideFailure('The service account’s key cannot be read. Add its JSON file again.');
  });
  const assertion = await new SignJWT({ scope: SCOPE })
    .setProtectedHeader({ alg: 'RS256', typ: 'JWT' })
    .setIssuer(account.client_email)
    .setAudience(url)
    .setIssuedAt()
    .setExpirationTime('10m')
    .sign(key);
  const answer = await guard.request({
    url,
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: String(
      new URLSearchParams({ grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion }),
    ),
    maxBytes: MAX_TOKEN_BYTES,
    signal,
  });
  const refused = 'Google does not take the service account’s key. It may have been deleted.';
  return parsed(tokenSchema, dataIn(answer, { 400: refused, 401: refused })).access_token;
}

/** One tab as CSV. Numbers come unformatted, so that none is rounded as the sheet shows it. */
export async function fetchPrivateSheet(
  id: string,
  gid: string | undefined,
  account: Account,
  fetching: Fetching,
): Promise<FetchedFile> {
  const headers = { authorization: `Bearer ${await accessToken(account, fetching)}` };
  const advice = {
    403: `Share the sheet with ${account.client_email}, and turn on the Sheets API in its project.`,
  };
  const ask = async (path: string): Promise<OutboundAnswer> =>
    dataIn(
      await get(`${fetching.outside.sheetsApiUrl}/v4/spreadsheets/${id}${path}`, headers, fetching),
      advice,
    );

  const workbook = parsed(workbookSchema, await ask('?fields=properties.title,sheets.properties'));
  const tabs = workbook.sheets.map(({ properties }) => properties);
  const tab = gid === undefined ? tabs[0] : tabs.find(({ sheetId }) => sheetId === Number(gid));
  if (!tab) throw new OutsideFailure('The tab in the link has been deleted.');

  const range = encodeURIComponent(`'${tab.title.replaceAll("'", "''")}'`);
  const options = 'valueRenderOption=UNFORMATTED_VALUE&dateTimeRenderOption=FORMATTED_STRING';
  const { values } = parsed(valuesSchema, await ask(`/values/${range}?${options}`));
  // Google leaves out the blanks at the end of each row.
  const width = values.reduce((widest, row) => Math.max(widest, row.length), 0);
  const rows = values.map((row) => Array.from({ length: width }, (_, index) => row[index] ?? ''));
  return {
    name: `${workbook.properties.title} - ${tab.title}.csv`,
    bytes: Buffer.from(Papa.unparse(rows)),
  };
}
