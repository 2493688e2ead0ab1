import type { Link, Paging, ShownLink, SourceKind } from '../../model/source.ts';
import type { LinkFields } from './sources.ts';

/** A link as it is typed. A secret that is left empty stays as it was. */
export interface LinkForm {
  url: string;
  /** Absent while the address decides. */
  kind?: SourceKind;
  headers: string;
  serviceAccount: string;
  list: string;
  paging: Paging;
  query: string;
}

export function formOf(link: ShownLink | undefined, url = ''): LinkForm {
  const { kind, list = '', paging = { by: 'page' }, query = '' } = link ?? {};
  return { url, kind, headers: '', serviceAccount: '', list, paging, query };
}

export function kindOf({ url, kind }: LinkForm): SourceKind {
  if (/^\s*postgres(ql)?:/i.test(url)) return 'postgres';
  return kind ?? (/\/spreadsheets\/(u\/\d+\/)?d\//.test(url) ? 'sheet' : 'url');
}

/** Throws what is wrong with it, where that can be seen here. */
export function fieldsOf(form: LinkForm): LinkFields {
  const kind = kindOf(form);
  const typed = form.url.trim();
  // People leave out what their browser's address bar hides.
  const url = /^[\w-]+(\.[\w-]+)+(\/|:\d|$)/.test(typed)
    ? `https://${typed}`
    : typed.replaceAll(' ', '%20');
  const { by, parameter, cursor } = form.paging;
  const hasHeaders = (kind === 'url' || kind === 'api') && form.headers.trim();
  return {
    kind,
    ...(url && { url }),
    ...(hasHeaders && { headers: headersIn(form.headers) }),
    ...(kind === 'sheet' &&
      form.serviceAccount.trim() && { service_account: accountIn(form.serviceAccount) }),
    list: (kind === 'api' && form.list.trim()) || null,
    paging:
      kind === 'api'
        ? { by, parameter: parameter?.trim() || undefined, cursor: cursor?.trim() }
        : null,
    query: kind === 'postgres' ? form.query : null,
  };
}

function headersIn(text: string): Link['headers'] {
  const lines = text.split('\n').filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line, index) => {
      const [, name, value] = /^\s*([^\s:]+)\s*:\s*(.*?)\s*$/.exec(line) ?? [];
      if (!name) throw new Error(`Header ${index + 1} needs a name, a colon and a value.`);
      return [name, value!];
    }),
  );
}

function accountIn(text: string): Link['service_account'] {
  try {
    const { client_email, private_key, token_uri } = JSON.parse(text) as NonNullable<
      Link['service_account']
    >;
    return { client_email, private_key, token_uri };
  } catch {
    throw new Error('Paste the whole of the service account’s JSON key file.');
  }
}
