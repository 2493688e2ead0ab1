import { dequal } from 'dequal';
import type { Client } from '../../client/client.ts';
import { boardResults, type BoardResults } from '../../client/publishing/board-results.ts';
import type { BoardUpdate } from '../../model/publication.ts';
import type { AudienceJob } from '../../model/runner.ts';

/** Nobody can read numbers that change more often than this. */
const WATCHED_REST_MS = 250;
const UNWATCHED_REST_MS = 15_000;
/** Results that have not changed are still vouched for, well within the grace that viewers give. */
const CONFIRM_REST_MS = 2000;

/** One board's part of a call to `publish_results`. */
export interface BoardPublication extends BoardUpdate, Pick<BoardResults, 'positions'> {
  board: string;
  version: number;
  holdsUntil?: number;
  isWhole: boolean;
}

/** Where one audience's results go out: knows what it has been sent, and when it is due more. */
export class Outlet {
  job: AudienceJob;
  readonly #latest = new Map<string, BoardResults | undefined>();
  readonly #sent = new Map<string, BoardResults>();
  readonly #unsubscribes: (() => void)[];
  #changedAt = -Infinity;
  #sentAt = -Infinity;
  /** A frozen link is a record of the moment that it was made, so no older rows will do. */
  #isCaughtUp: boolean;

  constructor(client: Client, job: AudienceJob, onNews: () => void) {
    this.job = job;
    this.#unsubscribes = job.boards.map((board) =>
      boardResults(client, board, job).subscribe((results) => {
        this.#latest.set(board, results);
        onNews();
      }),
    );
    // A viewer who reads while a board is deleted is sent none of it, so it must return whole.
    for (const board of job.boards) {
      this.#unsubscribes.push(
        client.board(board).subscribe(({ entities }) => {
          if (!entities?.boards.has(board)) this.#sent.delete(board);
        }),
      );
    }
    this.#isCaughtUp = !job.isFrozen;
    if (job.isFrozen) {
      void client.catchUp().then(() => {
        this.#isCaughtUp = true;
        onNews();
      });
    }
  }

  /** When it next has something to send; never, if it has nothing. */
  dueAt(): number {
    const pending = this.#isCaughtUp ? this.#pending() : [];
    if (pending.length === 0) return Infinity;
    const isWhole = pending.some((it) => it.isWhole);
    if (!this.job.isWatched && !isWhole) return this.#sentAt + UNWATCHED_REST_MS;
    const isNews = pending.some(({ head, widgets = {} }) => head || Object.keys(widgets).length);
    return isNews ? this.#changedAt + WATCHED_REST_MS : this.#sentAt + CONFIRM_REST_MS;
  }

  /** What is pending now counts as sent, until `forgetSent`. */
  take(now: number): BoardPublication[] {
    const pending = this.#pending();
    for (const { board } of pending) this.#sent.set(board, this.#latest.get(board)!);
    this.#sentAt = now;
    if (pending.some(({ head, widgets = {} }) => head || Object.keys(widgets).length)) {
      this.#changedAt = now;
    }
    return pending;
  }

  /** After a refusal or a lost answer, nobody knows what the audience has. */
  forgetSent(notBefore: number): void {
    this.#sent.clear();
    this.#changedAt = notBefore;
  }

  close(): void {
    for (const unsubscribe of this.#unsubscribes) unsubscribe();
  }

  #pending(): BoardPublication[] {
    return [...this.#latest].flatMap(([board, latest]) => {
      const sent = this.#sent.get(board);
      if (!latest || dequal(latest, sent)) return [];
      const { positions, holdsUntil } = latest;
      return {
        board,
        version: this.job.version,
        positions,
        holdsUntil: Number.isFinite(holdsUntil) ? holdsUntil : undefined,
        isWhole: !sent,
        ...difference(sent, latest),
      };
    });
  }
}

function difference(sent: BoardResults | undefined, latest: BoardResults): BoardUpdate {
  const ids = Object.keys({ ...sent?.widgets, ...latest.widgets });
  const changed = ids.filter((id) => !dequal(sent?.widgets[id], latest.widgets[id]));
  return {
    head: dequal(sent?.head, latest.head) ? undefined : latest.head,
    widgets: Object.fromEntries(changed.map((id) => [id, latest.widgets[id] ?? null])),
  };
}
