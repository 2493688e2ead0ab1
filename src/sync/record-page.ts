import type { RowId } from '../model/row.ts';
import { Unavailable } from './errors.ts';
import { withRetries } from './retry.ts';
import type { Transport } from './transport.ts';

/** What `read_records` answers, `{"next": …, "rows": […]}`, still as bytes. */
export type RecordPage = Uint8Array<ArrayBuffer>;

const HEAD_BYTES = 40;

/** The id to read on from: null after the last page, undefined if these bytes do not say. */
function nextAfter(head: Uint8Array): RowId | null | undefined {
  const text = new TextDecoder().decode(head.subarray(0, HEAD_BYTES));
  const next = /"next"\s*:\s*(\d+|null)\s*,/.exec(text)?.[1];
  return next === undefined ? undefined : (JSON.parse(next) as RowId | null);
}

/** From the list of rows on. */
export function rowsIn(page: RecordPage): Uint8Array {
  return page.subarray(page.indexOf('['.charCodeAt(0)));
}

interface PageRequest {
  after: RowId;
  page: Promise<RecordPage>;
  /** What its first bytes say comes next. */
  forecast: Promise<RowId | null | undefined>;
}

/** A dataset's pages in order. The database works on each while the one before is on the wire. */
export async function* recordPages(
  transport: Transport,
  dataset: string,
  signal: AbortSignal,
): AsyncGenerator<RecordPage> {
  function request(after: RowId | null | undefined): PageRequest | undefined {
    if (after == null) return undefined;
    let foretell: (next: RowId | null | undefined) => void;
    const forecast: PageRequest['forecast'] = new Promise((resolve) => (foretell = resolve));
    const onHead = (head: Uint8Array): void => foretell(nextAfter(head));
    const page = withRetries(() => transport.download('read_records', { dataset, after }, onHead), {
      signal,
    });
    // A failure is raised where the page is awaited, if it ever is.
    void page.catch(() => {}).then(() => foretell(undefined));
    return { after, page, forecast };
  }

  for (let current = request(0); current;) {
    const early = request(await current.forecast);
    const page = await current.page;
    const next = nextAfter(page);
    if (next === undefined) throw new Unavailable('The server is not answering properly.');
    // A page that had to be fetched again may end elsewhere.
    current = early?.after === next ? early : request(next);
    yield page;
  }
}
