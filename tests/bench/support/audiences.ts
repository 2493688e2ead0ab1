/** Boards that a runner publishes, and the screens and links that show them. */
import { expect } from '@playwright/test';
import { pairWall } from '../../../e2e/support/wall.ts';
import { call } from '../../support/team.ts';
import { boardPaintedAt, createFullBoard } from './boards.ts';
import { PATIENCE_MS } from './measure.ts';
import type { OrdersFile, Totals } from './orders.ts';
import type { Loaded, Stage } from './stage.ts';

const ADDED_CENTS = 500;

/** The figure of the widget called "Rows", in a board's results or in a change to them. */
export function publishedCount({ boards }): number | undefined {
  const widgets = Object.values(boards).flatMap((board) => Object.values(board.widgets ?? {}));
  return widgets.find(({ title }) => title === 'Rows')?.drawing.results.main.totals[0];
}

/** The twelve widgets over a dataset of their own. */
export class PublishedBoard {
  readonly id: string;
  readonly dataset: string;
  /** What every viewer must show by now. */
  readonly totals: Totals;
  readonly #stage: Stage;
  readonly #added: number[] = [];

  static async load(stage: Stage, file: OrdersFile) {
    const dataset = await stage.load(file);
    const loaded = { dataset, board: await createFullBoard(stage.team, dataset) };
    const board = new PublishedBoard(stage, loaded, file);
    await board.untilPublished();
    return board;
  }

  constructor(stage: Stage, { board, dataset }: Loaded, { rows, cents }: Totals) {
    this.id = board;
    this.totals = { rows, cents };
    this.#stage = stage;
    this.dataset = dataset;
  }

  /** One more order, which changes nearly every widget. */
  async addOrder() {
    const rows = [
      { c1: `New ${this.totals.rows}`, c2: '2025-06-01', c6: ADDED_CENTS / 100, c7: 1 },
    ];
    this.totals.rows += 1;
    this.totals.cents += ADDED_CENTS;
    const body = JSON.stringify({ dataset: this.dataset, rows });
    this.#added.push(...JSON.parse(await this.#stage.callBare('edit_records', body)).ids);
  }

  async removeAddedOrders() {
    const remove = this.#added.splice(0);
    this.totals.rows -= remove.length;
    this.totals.cents -= remove.length * ADDED_CENTS;
    await call(this.#stage.team.owner, 'edit_records', { dataset: this.dataset, remove });
  }

  /** Until members would be given the present numbers. */
  untilPublished() {
    const { owner } = this.#stage.team;
    return this.#untilCurrent(() => call(owner, 'read_board_results', { board: this.id }));
  }

  /** A link whose results are ready, to the board or to the widget with this title. */
  async share(title?: string): Promise<{ token: string; revoke: () => Promise<unknown> }> {
    const { owner } = this.#stage.team;
    const { data } = await owner.from('widgets').select('id,title').eq('board_id', this.id);
    const widget = data!.find((it) => it.title === title)?.id;
    const { id, token } = await call(owner, 'create_share', { board: this.id, widget });
    await this.#untilCurrent(() => call(owner, 'read_share', { token }));
    return { token, revoke: () => call(owner, 'revoke_share', { share: id }) };
  }

  /** A screen that is showing the board. */
  async pair() {
    const browser = await this.#stage.browser();
    const control = await pairWall(this.#stage.team, browser.page, [this.id]);
    await boardPaintedAt(browser.page, this.totals);
    return { browser, revoke: () => control('revoke_screen') };
  }

  async #untilCurrent(read: () => Promise<{ whole; stale }>) {
    const readCount = () => read().then(({ whole, stale }) => [publishedCount(whole), stale]);
    await expect
      .poll(readCount, { timeout: PATIENCE_MS, intervals: [250] })
      .toEqual([this.totals.rows, {}]);
  }
}
