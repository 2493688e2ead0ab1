import { Command, InvalidArgumentError } from 'commander';
import { startCluster } from '../support/postgres-cluster.js';
import { alertWrite, idleAlerts } from './lines/alerts.ts';
import { click } from './lines/click.ts';
import { edit } from './lines/edit.ts';
import { engine } from './lines/engine.ts';
import { fanOut } from './lines/fan-out.ts';
import { filter } from './lines/filter.ts';
import { firstNumbers } from './lines/first-numbers.ts';
import { frames } from './lines/frames.ts';
import { grid } from './lines/grid.ts';
import { drop, open, push } from './lines/loading.ts';
import { lookup } from './lines/lookup.ts';
import { runner } from './lines/runner.ts';
import { screenWrite } from './lines/screen-write.ts';
import { smallWrite } from './lines/small-write.ts';
import { elsewhere, mirror } from './lines/updating.ts';
import { visitors } from './lines/visitors.ts';
import { wall } from './lines/wall.ts';
import { Report } from './support/report.ts';
import { Stage, type Database } from './support/stage.ts';

/** These need no server. */
const ENGINE = { engine, filter, lookup };
/** Each round of these has a fresh server. */
const LOADING = { drop, open, push, mirror, elsewhere };
/** These share the last round's server and rows. Those that add rows come last. */
const LIVE = { write: smallWrite, edit, 'fan-out': fanOut, click, frames, grid };
/** These share a server that has a runner, and one copy of the rows. The first sees them arrive. */
const PUBLISHED = {
  runner,
  'first-numbers': firstNumbers,
  'screen-write': screenWrite,
  'alert-write': alertWrite,
  'idle-alerts': idleAlerts,
  visitors,
  wall,
};
const PARTS = Object.keys({ ...ENGINE, ...LOADING, ...LIVE, ...PUBLISHED });
const DATABASES = { pglite: 'PGlite', postgres: 'PostgreSQL' };

const listOf = (choices: string[]) => (text: string) => {
  if (text.split(',').every((item) => choices.includes(item))) return text.split(',');
  throw new InvalidArgumentError(`Expected some of ${choices.join(',')}.`);
};

/** `published` stands for all of those parts. */
const listOfParts = (text: string) =>
  listOf([...PARTS, 'published'])(text).flatMap((part) =>
    part === 'published' ? Object.keys(PUBLISHED) : part,
  );

function count(text: string) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}

const flags = new Command('npm run bench --')
  .option('--only <parts>', `some of ${PARTS.join(',')}, or published`, listOfParts, PARTS)
  .option('--skip <parts>', 'parts to leave out', listOfParts, [])
  .option('--rows <count>', 'the size of the dataset; the grid gets twice this', count, 1_000_000)
  .option('--visitors <count>', 'how many follow one link', count, 2000)
  .option('--rounds <count>', 'how often each line is measured', count, 3)
  .option(
    '--database <names>',
    'pglite, postgres or both',
    listOf(Object.keys(DATABASES)),
    Object.keys(DATABASES),
  )
  .option('--postgres-url <url>', 'a server to create databases on, in place of a throwaway one')
  .option('--write', 'put each result in docs/performance.md')
  .parse()
  .opts();

const { rows, rounds } = flags;
const report = new Report(flags.write);
const isChosen = (part: string) => flags.only.includes(part) && !flags.skip.includes(part);
const chosen = <Part>(parts: Record<string, Part>) =>
  Object.entries(parts).filter(([name]) => isChosen(name));

function postgresUrl(): Promise<string> {
  return startCluster({ fsync: true }).then((cluster) => {
    process.on('exit', () => cluster.remove());
    return cluster.url;
  });
}

/** With no runner, so that a painted number can only have come from the browser's own rows. */
async function measureRows(database: Database) {
  const loading = chosen(LOADING);
  const samples = report.samples(database.name);
  for (let round = loading.length > 0 ? 1 : rounds; round <= rounds; round++) {
    const stage = await Stage.start(database, rows);
    try {
      // The reference goes first in odd rounds. In even ones it waits for the first line to ask.
      if (loading.length > 0 && round % 2 === 1) await stage.bare();
      for (const [name, part] of loading) {
        await report.attempt(name, database.name, () => part(stage, samples));
        await stage.closeBrowsers();
      }
      if (round < rounds) continue;
      samples.finish();
      for (const [name, part] of chosen(LIVE)) {
        await report.attempt(name, database.name, () => part(stage, samples, rounds));
        await stage.closeBrowsers();
        samples.finish();
      }
    } finally {
      await stage.stop();
    }
  }
}

async function measurePublished(database: Database) {
  const samples = report.samples(database.name);
  const stage = await Stage.start(database, rows, { hasRunner: true });
  try {
    for (const [name, part] of chosen(PUBLISHED)) {
      await report.attempt(name, database.name, () => part(stage, samples, rounds, flags.visitors));
      await stage.closeBrowsers();
      samples.finish();
    }
  } finally {
    await stage.stop();
  }
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

for (const [name, part] of chosen(ENGINE)) {
  const samples = report.samples();
  await report.attempt(name, '', () => part(rows, samples, rounds));
  samples.finish();
}
for (const id of chosen({ ...LOADING, ...LIVE, ...PUBLISHED }).length > 0 ? flags.database : []) {
  const name = DATABASES[id];
  await report.attempt('server', name, async () => {
    const url = id === 'postgres' ? (flags.postgresUrl ?? (await postgresUrl())) : undefined;
    if (chosen({ ...LOADING, ...LIVE }).length > 0) await measureRows({ name, url });
    if (chosen(PUBLISHED).length > 0) await measurePublished({ name, url });
  });
}
process.exit((await report.close()) ? 0 : 1);
