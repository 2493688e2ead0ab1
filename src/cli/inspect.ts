import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Command, Option } from 'commander';
import {
  assertOptionsApply,
  assertSettled,
  FORMAT_NAMES,
  FormatError,
  FORMATS,
  misfitsCsv,
  readTable,
  withEvidentReshaping,
  type Table,
  type TableColumn,
} from '../formats/index.ts';
import { formatCount } from '../model/format.ts';
import { loadFiles, readLocalInput } from './input.ts';
import {
  readOptionsFrom,
  withFlagHint,
  withReadingFlags,
  type ReadingFlags,
} from './reading-flags.ts';
import { printable } from './terminal.ts';

const SHOWN_ROWS = 10;
const BATCH_ROWS = 2000;
const WIDEST_CELL = 28;

function* jsonOf(table: Table): Generator<string> {
  const columns = table.columns.map(({ name, type }) => ({ name, type }));
  yield `{"columns":${JSON.stringify(columns)},"rows":[`;
  for (let start = 0; start < table.rowCount; start += BATCH_ROWS) {
    const rows = JSON.stringify(table.rows(start, start + BATCH_ROWS)).slice(1, -1);
    yield start === 0 ? rows : `,${rows}`;
  }
  yield ']}\n';
}

function aligned(rows: string[][]): string[] {
  const cells = rows.map((row) =>
    row
      .map(printable)
      .map((text) => (text.length > WIDEST_CELL ? `${text.slice(0, WIDEST_CELL - 1)}…` : text)),
  );
  const widths = (cells[0] ?? []).map((_, index) =>
    Math.max(...cells.map((row) => row[index]?.length ?? 0)),
  );
  return cells.map((row) =>
    row
      .map((text, index) => text.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function typeLabel({ type, format }: TableColumn): string {
  if (format?.style === 'duration') return `${type} (seconds)`;
  const unit = format?.style === 'percent' ? '%' : format?.currency;
  return unit ? `${type} (${unit})` : type;
}

function remarksOn({ notices, columns, reshaping, options }: Table): string[] {
  const blanked = columns.flatMap(({ name, misfits: { count, examples } }) =>
    examples
      .slice(0, 1)
      .map(
        ({ line }) =>
          `Converting "${name}" blanked ${formatCount(count, 'value')}, from line ${line}.`,
      ),
  );
  const evident = withEvidentReshaping(options, { reshaping });
  const offers = [
    ...(evident.unpivot && !options.unpivot
      ? ['The columns for periods could be rows. (--unpivot)']
      : []),
    ...(options.fillDown ? [] : (evident.fillDown ?? [])).map(
      (source) => `The labels in "${source}" could be filled down. (--fill-down)`,
    ),
  ];
  return [
    ...notices.map(({ message, option }) => withFlagHint(message, option)),
    ...blanked,
    ...offers,
  ].map(printable);
}

function reportOn(table: Table): string {
  const { detected, columns, rowCount } = table;
  const facts = Object.entries({
    Format: FORMATS[detected.format].label,
    Sheet: table.saved.length > 1 ? undefined : detected.sheet,
    Stacked: table.saved.map(({ sheet }) => sheet).join(', ') || undefined,
    Encoding: detected.encoding,
    Separator: detected.separator,
    'Header row': detected.headerRow,
    'Number style': detected.numberStyle,
    'Date order': detected.dateOrder,
    'Time zone': columns.some(({ type }) => type === 'datetime') ? detected.timeZone : undefined,
    Size: `${formatCount(rowCount, 'row')}, ${formatCount(columns.length, 'column')}`,
  }).flatMap(([label, value]) => (value === undefined ? [] : [[label, String(value)]]));
  const rows = table.rows(0, SHOWN_ROWS).map((row) => row.map((cell) => String(cell ?? '')));
  const preview = aligned([columns.map(({ name }) => name), columns.map(typeLabel), ...rows]);
  if (rowCount > SHOWN_ROWS)
    preview.push(`… and ${formatCount(rowCount - SHOWN_ROWS, 'more row')}`);
  const sections = [aligned(facts), preview, remarksOn(table)].filter((lines) => lines.length > 0);
  return `${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function errorCode(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

async function inspect(
  paths: string[],
  flags: ReadingFlags & { json?: boolean; misfits?: boolean },
  command: Command,
): Promise<void> {
  try {
    const table = await readTable(await loadFiles(paths, readLocalInput), readOptionsFrom(flags));
    assertOptionsApply(table);
    assertSettled(table);
    if (flags.json) for (const remark of remarksOn(table)) console.error(remark);
    const output = flags.json
      ? jsonOf(table)
      : [flags.misfits ? misfitsCsv(table.misfits()) : reportOn(table)];
    await pipeline(Readable.from(output), process.stdout, { end: false });
  } catch (error) {
    if (error instanceof FormatError)
      command.error(withFlagHint(error.message, error.fault.option));
    // Whatever reads the output, such as `head`, has had enough.
    if (errorCode(error) === 'EPIPE') return;
    if (error instanceof Error && 'syscall' in error)
      command.error(
        `Cannot read ${'path' in error ? String(error.path) : paths.join(', ')}: ${error.message}`,
      );
    throw error;
  }
}

export const inspectCommand = withReadingFlags(
  new Command('inspect')
    .description(`show how a ${FORMAT_NAMES} file is read`)
    .argument('<file...>', 'the file, several like files to stack, or - for standard input')
    .option('--json', 'print the columns and every row as JSON')
    .addOption(
      new Option('--misfits', 'list the values that do not fit, as CSV').conflicts('json'),
    ),
)
  .addHelpText(
    'after',
    `
Examples:
  tallywall inspect orders.xlsx --sheet March
  tallywall inspect budget.xlsx --unpivot --year 2026 --fill-down Department
  tallywall inspect bank.csv --date-order dmy --type Reference=text --json`,
  )
  .action(inspect);
