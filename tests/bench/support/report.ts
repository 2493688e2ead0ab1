import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { ROOT } from '../../support/cli.ts';
import { median } from './measure.ts';

const DOCUMENT = path.join(ROOT, 'docs/performance.md');
const RESULTS = /(?<=<!-- results -->\n)[^]*?(?=<!-- end of results -->)/;
const HEADINGS = ['Work', 'Database', 'Tallywall', 'Reference', 'Ratio', 'Target', 'Result'];
/** The table's order, by how a line's work begins. */
const ORDER = [
  'Engine: parse',
  'Engine',
  'Filter: a new',
  'Filter: pre',
  'Filter',
  'A click',
  'Lookup: join',
  'Lookup',
  'Drop',
  '`tallywall',
  'Mirror',
  'An edit elsewhere',
  'Rows ready',
  'Bytes',
  'Cell edit to',
  'Cell',
  'One-row',
  'One',
  'Frames while',
  'Frames',
  'Heartbeat',
  'Browser',
  'First',
  'A write to its paint',
  'A write',
  'Tables',
  'Screen',
  'Runner',
  'JavaScript',
  'Grid',
];

const FORMATS = {
  ms: (ms: number) =>
    ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${(ms / 1000).toFixed(1)} s`,
  bytes: (n: number) => (n < 1e6 ? `${Math.round(n / 1000)} kB` : `${(n / 1e6).toFixed(1)} MB`),
  fps: (rate: number) => `${rate.toFixed(1)} fps`,
};

export interface Line {
  work: string;
  reference: string;
  unit?: keyof typeof FORMATS;
  /** A bound on Tallywall's figure over the reference's, or on the inverse for `faster`. */
  target: { atMost: number } | { atLeast: number } | { faster: number };
  /** Set where the database plays no part. */
  anyDatabase?: boolean;
}

export type Samples = ReturnType<Report['samples']>;

function judge({ target }: Line, ratio: number): [ratio: string, target: string, isMet: boolean] {
  if ('faster' in target) {
    const gain = 1 / ratio;
    return [`${gain.toFixed(1)}× faster`, `${target.faster}× faster`, gain >= target.faster];
  }
  if ('atLeast' in target) {
    const percent = (share: number) => `${Math.floor(share * 100)}%`;
    return [percent(ratio), `at least ${percent(target.atLeast)}`, ratio >= target.atLeast];
  }
  return [`${ratio.toFixed(2)}×`, `at most ${target.atMost}×`, ratio <= target.atMost];
}

function figures(line: Line, ours: number, theirs: number) {
  const show = FORMATS[line.unit ?? 'ms'];
  const [ratio, target, isMet] = judge(line, ours / theirs);
  return [
    show(ours),
    `${line.reference}: ${show(theirs)}`,
    ratio,
    target,
    isMet ? 'met' : '**missed**',
  ];
}

const markdownRow = (cells: string[]) => `| ${cells.join(' | ')} |`;
const rank = ([work]: string[]) => ORDER.findIndex((start) => work.startsWith(start));

function markdownTable(rows: string[][]) {
  const sorted = rows.toSorted(
    (a, b) => rank(a) - rank(b) || a[0].length - b[0].length || a[1].localeCompare(b[1]),
  );
  return [HEADINGS, HEADINGS.map(() => '---'), ...sorted].map(markdownRow).join('\n');
}

function machine() {
  const memory = Math.round(os.totalmem() / 2 ** 30);
  const cores = `${os.availableParallelism()} cores of ${os.cpus()[0].model.trim()}`;
  return `Measured on ${cores}, ${memory} GB of memory, ${os.type()}, Node ${process.versions.node}.`;
}

/** Replaces the document's rows for the same work and database, and keeps the others. */
async function writeToDocument(rows: string[][]) {
  const text = fs.readFileSync(DOCUMENT, 'utf8');
  const lines = RESULTS.exec(text)![0]
    .split('\n')
    .filter((line) => line.startsWith('|'));
  const old = lines.slice(2).map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  const byLine = new Map([...old, ...rows].map((row) => [`${row[0]} ${row[1]}`, row]));
  const results = `\n${markdownTable([...byLine.values()])}\n\n${machine()}\n\n`;
  const options = { ...(await resolveConfig(DOCUMENT)), filepath: DOCUMENT };
  fs.writeFileSync(
    DOCUMENT,
    await format(
      text.replace(RESULTS, () => results),
      options,
    ),
  );
}

/** Prints each round to stderr, and each line's medians to stdout as soon as they are known. */
export class Report {
  readonly #rows: string[][] = [];
  readonly #failures: string[] = [];
  readonly #writes: boolean;
  #writing = Promise.resolve();

  constructor(writes = false) {
    this.#writes = writes;
  }

  samples(database = '') {
    const rounds = new Map<string, { line: Line; ours: number[]; theirs: number[] }>();
    return {
      add: (line: Line, ours: number, theirs: number) => {
        const known = rounds.get(line.work) ?? { line, ours: [], theirs: [] };
        rounds.set(line.work, known);
        known.ours.push(ours);
        known.theirs.push(theirs);
        const [mine, reference, ratio] = figures(line, ours, theirs);
        note(`${line.work}, round ${known.ours.length}: ${mine}; ${reference}; ${ratio}`);
      },
      /** For work that has no reference and only has to come out right. */
      pass: (work: string, outcome: string) =>
        this.#add([work, database, outcome, '', '', 'right rows', 'met']),
      /** For what must not happen at all. */
      none: (work: string, found: string[]) => {
        const result = found.length === 0 ? 'met' : '**missed**';
        this.#add([work, database, found.join(', ') || 'none', '', '', 'none', result]);
      },
      finish: () => {
        for (const { line, ours, theirs } of rounds.values()) {
          const where = line.anyDatabase ? '' : database;
          this.#add([line.work, where, ...figures(line, median(ours), median(theirs))]);
        }
        rounds.clear();
      },
    };
  }

  /** A part that throws, as it does when the answers differ, is reported and the run goes on. */
  async attempt(part: string, database: string, work: () => Promise<void>) {
    const name = `${part} ${database}`.trim();
    note(`${name}…`);
    try {
      await work();
    } catch (error) {
      this.#failures.push(name);
      console.error(`${name} failed.`, error);
    }
  }

  /** Prints the whole table, and says whether every part ran. A missed target is no failure. */
  async close() {
    await this.#writing;
    console.log(`\n${markdownTable(this.#rows)}\n\n${machine()}`);
    if (this.#failures.length > 0) console.log(`\nFailed: ${this.#failures.join(', ')}.`);
    return this.#failures.length === 0;
  }

  #add(row: string[]) {
    this.#rows.push(row);
    console.log(markdownRow(row));
    if (this.#writes) this.#writing = this.#writing.then(() => writeToDocument([row]));
  }
}

export function note(text: string) {
  console.error(`${process.uptime().toFixed(0).padStart(5)} s  ${text}`);
}
