import type { IdSpan, RowId } from '../model/row.ts';
import { Refusal, Unavailable } from './errors.ts';
import { withRetries } from './retry.ts';
import type { Transport } from './transport.ts';

/** What `read_records` answers, `{"next": …, "rows": […]}`, still as bytes. */
export type RecordPage = Uint8Array<ArrayBuffer>;

const HEAD_BYTES = 40;
const SPANS_PER_REQUEST = 5000;
/** A third of the time for which the database keeps a hold. */
const RENEW_HOLD_MS = 30_000;

export interface WantedRecords {
  dataset: string;
  /** The reader's place in the stream. No large import after it shows in the pages. */
  since: number;
  /** In any order, and they may overlap. Without them, every record. */
  spans?: IdSpan[];
}

/** Has the database keep what a reader needs to finish, until the returned function is called. */
export function holdRecords(
  transport: Transport,
  reader: Omit<WantedRecords, 'spans'>,
): () => void {
  // If the hold is lost, the next read says so.
  const hold = (): void => void transport.call('hold_records', reader).catch(() => {});
  const holding = setInterval(hold, RENEW_HOLD_MS);
  return () => clearInterval(holding);
}

/** The pages in order, however long they take. */
export async function* recordPages(
  transport: Transport,
  { spans, ...reader }: WantedRecords,
  signal: AbortSignal,
): AsyncGenerator<RecordPage> {
  const release = holdRecords(transport, reader);
  try {
    for (const some of spans ? inRequests(spans) : [undefined]) {
      yield* pagesOf(transport, { ...reader, spans: some }, signal);
    }
  } catch (error) {
    const isHoldLost = error instanceof Refusal && error.status === 409;
    throw isHoldLost ? new Unavailable(error.message) : error;
  } finally {
    release();
  }
}

function* inRequests(spans: IdSpan[]): Generator<IdSpan[]> {
  const joined: IdSpan[] = [];
  for (const [first, last] of spans.toSorted(([a], [b]) => a - b)) {
    const previous = joined.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else joined.push([first, last]);
  }
  while (joined.length > 0) yield joined.splice(0, SPANS_PER_REQUEST);
}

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

/** The database works on each page while the one before is on the wire. */
async function* pagesOf(
  transport: Transport,
  wanted: WantedRecords,
  signal: AbortSignal,
): AsyncGenerator<RecordPage> {
  function request(after: RowId | null | undefined): PageRequest | undefined {
    if (after == null) return undefined;
    let foretell: (next: RowId | null | undefined) => void;
    const forecast: PageRequest['forecast'] = new Promise((resolve) => (foretell = resolve));
    const onHead = (head: Uint8Array): void => foretell(nextAfter(head));
    const page = withRetries(
      () => transport.download('read_records', { ...wanted, after }, onHead),
      {
        signal,
      },
    );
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
