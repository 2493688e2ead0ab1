import { decode, encode } from '../formats/bytes.ts';
import { FeedError } from './feed-error.ts';

/** One line of `name=value` pairs. The type alone says nothing: curl gives it to JSON and CSV too. */
const FORM = /^[^=&,;"{[\s][^=&,;"\r\n]*=[^\r\n]*\s*$/;

/** A form's fields as one JSON object. `customer[name]` is nested, and a repeated name is a list. */
function rowOf(fields: [string, string][]): Uint8Array {
  const [[name, text] = ['', '']] = fields;
  // How some services wrap a webhook's JSON.
  if (fields.length === 1 && name === 'payload' && /^\s*[[{]/.test(text)) return encode(text);
  const values = new Map<string, string[]>();
  for (const [key, value] of fields) if (!values.get(key)?.push(value)) values.set(key, [value]);
  const entries = [...values].map(([key, all]) => {
    const column = key.replace(/\[\]$/, '').replace(/\[([^\]]+)\]/g, '.$1');
    const value = all.length > 1 || key.endsWith('[]') ? JSON.stringify(all) : all[0];
    return `${JSON.stringify(column)}:${JSON.stringify(value)}`;
  });
  return encode(`{${entries.join()}}`);
}

async function fromMultipart(body: Uint8Array<ArrayBuffer>, type: string): Promise<Uint8Array> {
  const form = await new Response(body, { headers: { 'Content-Type': type } })
    .formData()
    .catch(() => {
      throw new FeedError(400, 'The body is not the multipart form that its Content-Type says.');
    });
  const parts = [...form];
  const fields = parts.filter((part): part is [string, string] => typeof part[1] === 'string');
  const file = parts[0]?.[1];
  if (fields.length === parts.length) return rowOf(fields);
  if (parts.length === 1 && typeof file === 'object')
    return new Uint8Array(await file.arrayBuffer());
  throw new FeedError(400, 'A form must hold either fields or one file. Send each file by itself.');
}

/** What a form holds, as a file that the reader takes. Any other body is left as it is. */
export async function withoutForm(
  body: Uint8Array<ArrayBuffer>,
  request: Request,
): Promise<Uint8Array> {
  const type = request.headers.get('Content-Type') ?? '';
  if (/^multipart\/form-data/i.test(type)) return fromMultipart(body, type);
  if (/json|csv/i.test(type) || new URL(request.url).searchParams.has('format')) return body;
  const text = decode(body);
  return FORM.test(text) ? rowOf([...new URLSearchParams(text.trim())]) : body;
}
