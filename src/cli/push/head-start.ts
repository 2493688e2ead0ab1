import { dequal } from 'dequal';
import type { FeedFile } from '../../formats/feed.ts';
import { formatOf, FORMATS, type NamedFile, type ReadOptions } from '../../formats/index.ts';
import type { Column } from '../../model/column.ts';
import type { FeedImportPlan } from '../../model/feed.ts';
import type { Batch } from '../../model/import.ts';

/** A smaller file is read in a moment. */
const HEAD_START_BYTES = 4_000_000;
/** The database takes this share in about the time that the whole needs to be read. */
const HEAD_SHARE = 1 / 7;
/** An import that has waited longer may have lost its lease. */
const LONGEST_READING_MS = 30_000;
const LINE_FEED = 10;

type BatchesOf = (file: FeedFile, columns: Column[]) => Generator<Batch, undefined>;

/** The first lines of one large CSV. Other files cannot be read in part. */
export function headOf([file, another]: NamedFile[], read: ReadOptions): NamedFile | undefined {
  if (!file || another || file.bytes.length < HEAD_START_BYTES) return undefined;
  const { name, bytes } = file;
  if (![FORMATS.csv, FORMATS.tsv].includes(formatOf(bytes, read))) return undefined;
  const end = bytes.lastIndexOf(LINE_FEED, bytes.length * HEAD_SHARE) + 1;
  return { name, bytes: bytes.subarray(0, end) };
}

/** What an import is told of a file as it begins. */
export function planOf(file: FeedFile): Omit<FeedImportPlan, 'mode' | 'source'> {
  return { new_columns: file.newColumns, key_columns: file.keyNames, ...file.confinement };
}

/**
 * Sends a file's head while the whole is being read. That is a guess: a later line can change how
 * the head reads, as a 13th shows that the day comes first.
 */
export class HeadStart {
  readonly #head: FeedFile;
  readonly #reading: Promise<FeedFile>;
  readonly #batchesOf: BatchesOf;
  readonly #sent: string[] = [];
  #columns: Column[] = [];
  #begunAt = Infinity;
  #readAt = Infinity;
  #rest: Promise<Iterable<Batch> | undefined> | undefined;

  constructor(head: FeedFile, reading: Promise<FeedFile>, batchesOf: BatchesOf) {
    this.#head = head;
    this.#reading = reading;
    this.#batchesOf = batchesOf;
    const stop = (): number => (this.#readAt = Date.now());
    reading.then(stop, stop);
  }

  /** All the file's batches. Throws before they end if the guess was wrong, so nothing commits. */
  async *batches(columns: Column[]): AsyncGenerator<Batch> {
    this.#columns = columns;
    this.#begunAt = Date.now();
    for (const { rows, progress } of this.#batchesOf(this.#head, columns)) {
      // The last one ends where the head was cut.
      if (this.#readAt < Infinity || progress === 1) break;
      this.#sent.push(rows);
      yield { rows, progress: progress * HEAD_SHARE };
    }
    const rest = await (this.#rest ??= this.#check());
    if (!rest) throw new Error('The file reads otherwise than its head.');
    yield* rest;
  }

  /** Whether a failure of the import is the file's own, and would come again without the guess. */
  async wasRight(): Promise<boolean> {
    return (await (this.#rest ??= this.#check())) !== undefined;
  }

  /** The batches still to send, if those that went are the whole's to the letter. */
  async #check(): Promise<Iterable<Batch> | undefined> {
    const whole = await this.#reading;
    const batches = this.#batchesOf(whole, this.#columns);
    const isRight =
      this.#readAt - this.#begunAt < LONGEST_READING_MS &&
      dequal(planOf(whole), planOf(this.#head)) &&
      this.#sent.splice(0).every((rows) => rows === batches.next().value?.rows);
    return isRight ? batches : undefined;
  }
}
