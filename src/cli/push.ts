import { Command, InvalidArgumentError, Option } from 'commander';
import type { FeedScope } from '../formats/feed-part.ts';
import { FORMAT_NAMES } from '../formats/index.ts';
import { IMPORT_MODES, type ImportMode } from '../model/import.ts';
import { parsePart } from '../model/part.ts';
import { FeedClient } from './push/feed-client.ts';
import { describeFailure, keepSending } from './push/keep-sending.ts';
import { sendFile, type Delivery } from './push/send-file.ts';
import { isUrl, loadFiles, inputName } from './input.ts';
import { say } from './terminal.ts';
import {
  readOptionsFrom,
  repeatable,
  withReadingFlags,
  type ReadingFlags,
} from './reading-flags.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const LONGEST_INTERVAL_MS = 21 * 86_400_000;

interface PushFlags extends ReadingFlags, FeedScope {
  url: URL;
  key: string;
  mode?: ImportMode;
  match?: string[];
  newColumns?: boolean;
  allowEmpty?: boolean;
  watch?: boolean;
  every?: number;
}

function parseUrl(value: string): URL {
  if (isUrl(value) && URL.canParse(value)) return new URL(value);
  throw new InvalidArgumentError('Expected an address such as http://localhost:4280.');
}

function parsePartFlag(value: string): FeedScope['part'] {
  const part = parsePart(value);
  if (part) return part;
  throw new InvalidArgumentError('Expected a column, then =, then the part, as in Depot=Lyon.');
}

function parseInterval(value: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(value) ?? [];
  const ms = Number(amount) * (UNIT_MS[unit] ?? NaN);
  if (ms >= 1000 && ms <= LONGEST_INTERVAL_MS) return ms;
  throw new InvalidArgumentError('Expected a time from 1s to 21d, such as 30s, 5m or 1h.');
}

async function push(
  inputs: [string, ...string[]],
  flags: PushFlags,
  command: Command,
): Promise<void> {
  const [input] = inputs;
  const {
    url,
    key,
    mode,
    match,
    part,
    span,
    newColumns = false,
    allowEmpty = false,
    watch = false,
    every,
    ...reading
  } = flags;
  const repeats = watch || every !== undefined;
  if (repeats && input === '-')
    command.error('Standard input can be read only once, so it cannot be repeated.');
  if (repeats && inputs.length > 1) command.error('Only one file can be sent again and again.');
  if (watch && isUrl(input))
    command.error('Only a file can be watched. Repeat a URL with --every.');

  try {
    const delivery: Delivery = {
      client: new FeedClient(url, key.trim(), (problem) =>
        say(`${problem} Trying again.`, process.stderr),
      ),
      source: inputs.map(inputName).join(', ').slice(0, 200),
      mode,
      // Appending the same file at each save would multiply its rows.
      unkeyedMode: repeats ? 'replace' : 'append',
      allowNewColumns: newColumns,
      allowEmpty,
      keyNames: match,
      part,
      span,
      read: readOptionsFrom(reading),
    };
    if (repeats) await keepSending(input, delivery, { watch, everyMs: every ?? Infinity });
    else say(await sendFile(await loadFiles(inputs), delivery));
  } catch (error) {
    say(describeFailure(error), process.stderr);
    process.exitCode = 1;
  }
}

const EXAMPLES = `
Without --mode, a dataset with a key is merged into. One without is appended to, or replaced
when --watch or --every sends the same file again and again.

Examples:
  tallywall push orders.csv --url http://localhost:4280 --key twk_…
  tallywall push stock.xlsx --mode mirror --watch     (with TALLYWALL_URL and TALLYWALL_KEY set)
  tallywall push week-12.csv --mode replace --part Depot=Lyon --span Date
  ./report.sh | tallywall push - --mode replace
  tallywall push 'https://docs.google.com/spreadsheets/d/e/…/pub?output=csv' --every 5m`;

export const pushCommand = withReadingFlags(
  new Command('push')
    .description(`send a ${FORMAT_NAMES} file to a dataset, all or nothing`)
    .argument('<file...>', 'a file, several like files to stack, a URL, or - for standard input')
    .addOption(
      new Option('--url <url>', "the server's address")
        .env('TALLYWALL_URL')
        .argParser(parseUrl)
        .makeOptionMandatory(),
    )
    .addOption(
      new Option('--key <key>', "the dataset's feed key")
        .env('TALLYWALL_KEY')
        .makeOptionMandatory(),
    )
    .addOption(new Option('--mode <mode>', 'what to do with the rows').choices(IMPORT_MODES))
    .option(
      '--match <column>',
      'the key to give an empty dataset; repeat it for several columns',
      repeatable(String),
    )
    .option(
      '--part <column=value>',
      'touch only this part, and give it to rows that lack it',
      parsePartFlag,
    )
    .option('--span <column>', "remove only rows between the file's first and last date")
    .option('--new-columns', 'add the columns that the dataset lacks')
    .option('--allow-empty', 'let a file with no rows empty the dataset')
    .option('--watch', 'send the file again whenever it is saved')
    .option('--every <time>', 'send it again at an interval, such as 5m', parseInterval),
)
  .addHelpText('after', EXAMPLES)
  .action(push);
