import { TYPE_LABELS, type Column, type ColumnId, type Lookup } from '../../model/column.ts';
import { withInputs } from '../../model/formula/references.ts';
import { lookupOf, nameOfRequest, ownColumnId, requestOf } from '../../model/lookup.ts';
import { QueryError } from '../scope.ts';
import { SourceTable, type TableReplacement } from './source-table.ts';

/** What a dataset has been told by its sources, and whether each of its lookups can work with it. */
export class Lookups {
  /** By the request's name. A text is why there is no table. */
  readonly #tables = new Map<string, SourceTable | string>();

  constructor(saved: Iterable<[string, TableReplacement]> = []) {
    for (const [name, table] of saved) this.replace(name, table);
  }

  has(name: string): boolean {
    return this.#tables.has(name);
  }

  table(name: string): SourceTable | undefined {
    const table = this.#tables.get(name);
    return typeof table === 'string' ? undefined : table;
  }

  tableOf(lookup: Lookup): SourceTable | undefined {
    return this.table(nameOfRequest(requestOf(lookup)));
  }

  replace(name: string, update: TableReplacement): void {
    if (update.kind === 'loading') this.#tables.delete(name);
    else this.#tables.set(name, update.kind === 'whole' ? new SourceTable(update) : update.reason);
  }

  /** What would bring another engine to the same point. */
  save(): Map<string, TableReplacement> {
    return new Map(
      [...this.#tables].map(([name, table]): [string, TableReplacement] => [
        name,
        typeof table === 'string' ? { kind: 'problem', reason: table } : table.save(),
      ]),
    );
  }

  /** Why a lookup column cannot be filled in, if it cannot. `columns` have their inferred types. */
  errorOf(id: ColumnId, columns: Column[]): QueryError | undefined {
    const lookup = lookupOf(id, columns);
    if (!lookup) return undefined;
    const column = columns.find((it) => it.id === ownColumnId(id))!;
    const table = this.#tables.get(nameOfRequest(requestOf(lookup)));
    if (table === undefined) {
      return new QueryError('loading', column.id, `“${column.name}” is still loading.`);
    }
    const reason =
      typeof table === 'string'
        ? table
        : (keyFault(column, table, columns) ??
          (id === column.id ? typeFault(column, table) : undefined));
    if (reason === undefined) return undefined;
    return new QueryError(
      'bad-lookup',
      column.id,
      `“${column.name}” cannot be looked up. ${reason}`,
    );
  }
}

function typeName({ type }: Column): string {
  return TYPE_LABELS[type].toLowerCase();
}

function keyFault(
  { id, lookup }: Column,
  table: SourceTable,
  columns: Column[],
): string | undefined {
  const ownIds = lookup!.on.map(([own]) => own);
  if (withInputs(ownIds, columns).includes(id))
    return 'It is matched by a column that is computed from it.';
  for (const [index, theirs] of table.key.entries()) {
    const own = columns.find((it) => it.id === ownIds[index]);
    if (!own) return 'A column that it matches by was deleted.';
    if (own.type !== theirs.type) {
      return `It matches “${own.name}” (${typeName(own)}) with “${theirs.name}” (${typeName(theirs)}), whose types differ.`;
    }
  }
  return undefined;
}

function typeFault(column: Column, { column: theirs }: SourceTable): string | undefined {
  if (theirs.type === column.type) return undefined;
  return `“${theirs.name}” in the other dataset changed from ${typeName(column)} to ${typeName(theirs)}.`;
}
