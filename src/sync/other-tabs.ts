import type { Edit, Outcome } from './edit.ts';
import { Sleeper } from './retry.ts';
import type { Blockage } from './stall.ts';

/** A tab that is open answers within this, even in the background: only timers are slowed there. */
const SILENCE_MS = 1000;

/** What keeps the tabs' copies of the outbox alike. */
export type OutboxNews =
  | { kind: 'made'; edits: Edit[] }
  | { kind: 'stuck'; id: string; blockage: Blockage }
  | { kind: 'settled'; id: string; outcome: Outcome };

export type TabMessage = { from: string } & (
  OutboxNews | { kind: 'who-sends' | 'i-send'; id: string }
);

export interface TabChannel {
  post(message: TabMessage): void;
  close(): void;
}

export interface OtherTabsOptions {
  /** This tab's id. */
  tab: string;
  /** Absent where there are no other tabs. */
  join?: (onMessage: (message: TabMessage) => void) => TabChannel;
  onNews: (news: OutboxNews) => void;
  /** Another tab waits for this edit. Returns whether this tab is at work on it. */
  onAsked: (id: string) => boolean;
}

/**
 * Decides which tab sends an edit: the one that made it, unless that has fallen silent. It takes no
 * lock, which plain HTTP does not offer and a frozen tab would keep. If two tabs do send one edit,
 * its mutation id makes that harmless.
 */
export class OtherTabs {
  readonly #options: OtherTabsOptions;
  /** The tabs whose edits this one has taken over. Release 0.1.0 named none. */
  readonly #silent = new Set<string | undefined>();
  readonly #sleeper = new Sleeper();
  #channel: TabChannel | undefined;
  #askedAbout: string | undefined;

  constructor(options: OtherTabsOptions) {
    this.#options = options;
    this.#channel = options.join?.((message) => this.#hear(message));
  }

  isOursToSend({ tab }: Edit): boolean {
    return !this.#options.join || tab === this.#options.tab || this.#silent.has(tab);
  }

  /** Resolves with whether another tab is sending the edit. If not, it is this one's from now. */
  async askAbout({ id, tab }: Edit): Promise<boolean> {
    this.#askedAbout = id;
    this.#channel?.post({ kind: 'who-sends', id, from: this.#options.tab });
    await this.#sleeper.sleep(SILENCE_MS);
    if (this.#askedAbout !== id) return true;
    this.#silent.add(tab);
    return false;
  }

  tell(news: OutboxNews): void {
    this.#channel?.post({ ...news, from: this.#options.tab });
  }

  leave(): void {
    this.#channel?.close();
    this.#channel = undefined;
    this.#sleeper.wake();
  }

  #hear(message: TabMessage): void {
    const { tab, onNews, onAsked } = this.#options;
    this.#silent.delete(message.from);
    switch (message.kind) {
      case 'who-sends':
        if (onAsked(message.id)) this.#channel?.post({ ...message, kind: 'i-send', from: tab });
        return;
      case 'i-send':
        return this.#stopAsking(message.id);
      case 'settled':
        this.#stopAsking(message.id);
        return onNews(message);
      default:
        return onNews(message);
    }
  }

  #stopAsking(id: string): void {
    if (id !== this.#askedAbout) return;
    this.#askedAbout = undefined;
    this.#sleeper.wake();
  }
}
