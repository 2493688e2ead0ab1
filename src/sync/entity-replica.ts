import type { RowOf, ViewName } from '../model/api.ts';
import type { ChangePage, Entity, EntityChange, Position } from '../model/stream.ts';
import type { EntityPreview } from './edit.ts';
import type { EditWatcher, Outbox } from './outbox.ts';
import type { Replica } from './stream-follower.ts';
import type { Transport } from './transport.ts';

/** The views that a stream carries, each with the column that holds the stream's id. */
export type StreamViews = { [View in ViewName]?: keyof RowOf<View> };

export type Entities<Views extends StreamViews> = {
  readonly [View in keyof Views & ViewName]: ReadonlyMap<string, RowOf<View>>;
};

type Tables = Record<string, ReadonlyMap<string, Entity>>;

export interface EntityReplicaOptions<Views extends StreamViews> {
  transport: Transport;
  outbox: Outbox;
  stream: string;
  views: Views;
  /** A view's map, and each row in it, keeps its identity for as long as it is unchanged. */
  onEntities: (entities: Entities<Views>, seq: number) => void;
  /** Follows `onEntities` when the cause was one of the person's own edits. */
  onEdited?: () => void;
}

/** The rows of a workspace or board, with the person's own unconfirmed edits on top. */
export class EntityReplica<Views extends StreamViews>
  implements Replica<EntityChange>, EditWatcher
{
  readonly #options: EntityReplicaOptions<Views>;
  #working: Tables = {};
  #whole: { tables: Tables; seq: number } | undefined;
  #unseen: EntityChange[] = [];

  constructor(options: EntityReplicaOptions<Views>) {
    this.#options = options;
  }

  /** For the follower. Without a position to go on from, it brings all the rows as one change. */
  read(after?: number): Promise<ChangePage<EntityChange>> {
    const { transport, stream, views } = this.#options;
    return after === undefined
      ? transport.call('read_entities', { stream, views })
      : (transport.call('read_changes', { stream, after }) as Promise<ChangePage<EntityChange>>);
  }

  async seed(): Promise<void> {
    const views = Object.keys(this.#options.views);
    this.#working = Object.fromEntries(views.map((view) => [view, new Map()]));
  }

  apply(changes: EntityChange[], position: Position, isWhole: boolean): void {
    for (const { entities } of changes) {
      for (const [view, rows] of Object.entries(entities)) {
        this.#working = withRows(this.#working, view, Object.entries(rows));
      }
    }
    this.#unseen.push(...changes);
    if (!isWhole || (this.#whole?.tables === this.#working && changes.length === 0)) return;

    this.#whole = { tables: this.#working, seq: position.seq };
    this.#options.outbox.confirm(this.#options.stream, position, this.#unseen.splice(0));
    this.#show();
  }

  seq(): number {
    return this.#whole?.seq ?? 0;
  }

  onEdits(): void {
    this.#show();
    this.#options.onEdited?.();
  }

  #show(): void {
    if (!this.#whole) return;
    const { outbox, stream, onEntities } = this.#options;
    const previews = outbox
      .unconfirmed(stream)
      .flatMap((it) => ('preview' in it ? it.preview : []));
    onEntities(
      previews.reduce(withPreview, this.#whole.tables) as Entities<Views>,
      this.#whole.seq,
    );
  }
}

function withRows(tables: Tables, view: string, rows: [string, Entity | null][]): Tables {
  // A newer server may carry views that this client does not know.
  if (!tables[view]) return tables;
  const table = new Map(tables[view]);
  for (const [id, row] of rows) {
    if (row) table.set(id, row);
    else table.delete(id);
  }
  return { ...tables, [view]: table };
}

function withPreview(tables: Tables, preview: EntityPreview): Tables {
  if ('put' in preview) return withRows(tables, preview.view, [[preview.put.id, preview.put]]);
  const row = tables[preview.view]?.get(preview.id);
  if (!row) return tables;
  const previewed = 'patch' in preview ? patched(row, preview.patch) : null;
  return withRows(tables, preview.view, [[row.id, previewed]]);
}

function patched(row: Entity, patch: object): Entity {
  const result: Entity & Record<string, unknown> = { ...row };
  for (const [key, value] of Object.entries(patch)) {
    const before = result[key];
    result[key] =
      isRecord(before) && isRecord(value) ? withoutNulls({ ...before, ...value }) : value;
  }
  return result;
}

function withoutNulls(record: object): object {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== null));
}

function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
