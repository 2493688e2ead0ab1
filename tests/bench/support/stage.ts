import assert from 'node:assert/strict';
import { runCli } from '../../support/cli.ts';
import { createDatabase } from '../../support/databases.ts';
import { startServer, type SignedIn, type TestServer } from '../../support/server.ts';
import { call, foundTeam, type Team } from '../../support/team.ts';
import { LOOPBACK } from '../../support/web.ts';
import { PublishedBoard } from './audiences.ts';
import { bareCaller, bareRead, bareWrite, migrationsWithBare, type BareCall } from './bare.ts';
import { createFullBoard } from './boards.ts';
import { Browser } from './browser.ts';
import { timed } from './measure.ts';
import { COLUMNS, ordersFile, type OrdersFile, type Totals } from './orders.ts';

export const SMALL_ROWS = 10_000;
/** A board over this many rows has all the costs that are not the rows'. */
export const FEW_ROWS = 100;

export interface Database {
  name: string;
  /** A PostgreSQL server, if it is not PGlite. */
  url?: string;
}

export interface Loaded {
  dataset: string;
  board: string;
}

/** One fresh server with a team of two, and whatever the lines so far have loaded into it. */
export class Stage {
  readonly server: TestServer;
  readonly team: Team;
  readonly colleague: SignedIn;
  readonly file: OrdersFile;
  readonly callBare: BareCall;
  /** What a drop left. Without one, `large` loads the rows itself. */
  dropped: Loaded | undefined;
  /** The keyed dataset that a push left. */
  pushed: string | undefined;
  #bare: { write: number; read: number } | undefined;
  #small: string | undefined;
  #published = new Map<number, PublishedBoard>();
  #browsers: Browser[] = [];
  #dropDatabase: (() => Promise<void>) | undefined;

  static async start({ url }: Database, rows: number, { hasRunner = false } = {}) {
    const database = url ? await createDatabase(url) : undefined;
    const env = { DATABASE_URL: database?.url ?? '', RUNNER: String(hasRunner), ...LOOPBACK };
    const server = await startServer({ migrations: migrationsWithBare(), env, pglite: true });
    const team = await foundTeam(server);
    const stage = new Stage(server, team, await team.invite('Ben'), ordersFile(rows));
    stage.#dropDatabase = database?.drop;
    return stage;
  }

  constructor(server: TestServer, team: Team, colleague: SignedIn, file: OrdersFile) {
    this.server = server;
    this.team = team;
    this.colleague = colleague;
    this.file = file;
    this.callBare = bareCaller(server, team.owner);
  }

  /** One bare write and one bare read serve all the lines of a round. */
  async bare() {
    if (this.#bare) return this.#bare;
    await this.settle();
    const write = await bareWrite(this.callBare, this.file.rows);
    return (this.#bare = { write, read: await bareRead(this.callBare, this.file) });
  }

  /** Writes out what earlier work left in the database's buffers, so that the next does not pay. */
  async settle() {
    await this.server.sql('checkpoint');
  }

  async large(): Promise<Loaded> {
    if (this.dropped) return this.dropped;
    const dataset = await this.keyed();
    return (this.dropped = { dataset, board: await createFullBoard(this.team, dataset) });
  }

  async keyed() {
    return (this.pushed ??= await this.load(this.file));
  }

  async small() {
    return (this.#small ??= await this.load(ordersFile(SMALL_ROWS)));
  }

  /** Needs a runner. */
  async published(rows = this.file.rows) {
    const board = this.#published.get(rows) ?? (await PublishedBoard.load(this, ordersFile(rows)));
    this.#published.set(rows, board);
    return board;
  }

  createDataset() {
    return this.team.createDataset('Pushed orders', COLUMNS, { key: ['Order'] });
  }

  feedKey(dataset: string): Promise<string> {
    return call(this.team.owner, 'create_feed_key', { dataset, label: 'Benchmark' });
  }

  async load(file: OrdersFile) {
    const dataset = await this.createDataset();
    await this.push(file, dataset);
    return dataset;
  }

  /** Runs `tallywall push`, and returns the time from its start to its exit. */
  async push({ path }: OrdersFile, dataset: string, flags: string[] = []) {
    const args = ['push', path, '--url', this.server.url, '--key', await this.feedKey(dataset)];
    return timed(async () => {
      const { code, stderr } = await runCli([...args, ...flags]);
      assert.equal(code, 0, stderr);
    });
  }

  async storedTotals(dataset: string): Promise<Totals> {
    const [{ rows, cents }] = await this.server.sql(
      `select count(*)::text as rows, sum((cells -> 'c6')::numeric * 100)::text as cents
       from public.records where dataset_id = $1`,
      [dataset],
    );
    return { rows: Number(rows), cents: Number(cents) };
  }

  /** A Chromium of its own with an empty profile, signed in if there is a person. */
  async browser(person?: SignedIn) {
    const login = person && (await (await this.server.signIn(person.email)).auth.getSession());
    const browser = new Browser(this.server.url, login?.data.session);
    await browser.launch();
    this.#browsers.push(browser);
    return browser;
  }

  async closeBrowsers() {
    for (const browser of this.#browsers.splice(0)) await browser.remove();
  }

  async stop() {
    await this.closeBrowsers();
    await this.server.stop();
    await this.#dropDatabase?.();
  }
}
