export interface Closable {
  close(): void;
}

interface Holding<Resource> {
  resource: Resource;
  holders: number;
  closing?: ReturnType<typeof setTimeout>;
}

/**
 * One resource per id, opened for its first holder. It outlives its last for a while, so that
 * going from one page to another and back loads nothing twice.
 */
export class SharedResources<Resource extends Closable> {
  readonly #open: (id: string) => Resource;
  readonly #lingerMs: number;
  readonly #holdings = new Map<string, Holding<Resource>>();

  constructor(open: (id: string) => Resource, lingerMs: number) {
    this.#open = open;
    this.#lingerMs = lingerMs;
  }

  get(id: string): Resource | undefined {
    return this.#holdings.get(id)?.resource;
  }

  /** Opens one that is about to be held. It closes again if that never happens. */
  warm(id: string): void {
    const [, release] = this.hold(id);
    release();
  }

  hold(id: string): [resource: Resource, release: () => void] {
    const holding = this.#holdings.get(id) ?? { resource: this.#open(id), holders: 0 };
    this.#holdings.set(id, holding);
    holding.holders += 1;
    clearTimeout(holding.closing);

    const release = (): void => {
      holding.holders -= 1;
      if (holding.holders > 0) return;
      holding.closing = setTimeout(() => {
        this.#holdings.delete(id);
        holding.resource.close();
      }, this.#lingerMs);
    };
    return [holding.resource, release];
  }
}
