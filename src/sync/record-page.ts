import type { IdSpan, Row, RowId } from '../model/row.ts';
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
  /** With those that a first import has yet to commit. */
  staged?: boolean;
}

/** Has the database keep what a reader needs to finish, until the returned function is called. */
export function holdRecords(
  transport: Transport,
  reader: Pick<WantedRecords, 'dataset' | 'since'>,
): () => void {
  // If the hold is lost, the next read says so.
  const hold = (): void => void transport.call('hold_records', reader).catch(() => {});
  const holding = setInterval(hold, RENEW_HOLD_MS);
  return () => clearInterval(holding);
}

/** The pages in order, however long they take. */
export async function* recordPages(
  transport: Transport,
  { spans, staged, ...reader }: WantedRecords,
  signal: AbortSignal,
): AsyncGenerator<RecordPage> {
  const release = holdRecords(transport, reader);
  try {
    for (const some of spans ? inRequests(spans) : [undefined]) {
      yield* pagesOf(transport, { ...reader, spans: some, staged }, signal);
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

/**
 * The id to read on from, or null after the last page. To wait until the worker has parsed the page
 * would leave the database idle meanwhile, and make a load a quarter longer.
 */
function nextAfter(page: RecordPage): RowId | null {
  const head = new TextDecoder().decode(page.subarray(0, HEAD_BYTES));
  const next = /"next"\s*:\s*(\d+|null)\s*,/.exec(head)?.[1];
  if (next === undefined) throw new Unavailable('The server is not answering properly.');
  return JSON.parse(next) as RowId | null;
}

export function rowsIn(page: RecordPage): Row[] {
  return (JSON.parse(new TextDecoder().decode(page)) as { rows: Row[] }).rows;
}

/** The database works on each page while the one before is read. */
async function* pagesOf(
  transport: Transport,
  wanted: WantedRecords,
  signal: AbortSignal,
): AsyncGenerator<RecordPage> {
  function request(after: RowId): Promise<RecordPage> {
    const args = { ...wanted, after };
    const page = withRetries(() => transport.download('read_records', args), { signal });
    // A failure is raised where the page is awaited, if it ever is.
    page.catch(() => {});
    return page;
  }

  for (let coming: Promise<RecordPage> | undefined = request(0); coming;) {
    const page = await coming;
    const next = nextAfter(page);
    coming = next === null ? undefined : request(next);
    yield page;
  }
}
