import type { Session } from '../../src/server/database/database.ts';
import query from './catalogue.sql?raw';

export interface Entry {
  /** Kind and name, as `drop` takes them: `function private.publish`. A grant is its statement. */
  key: string;
  kind: string;
  definition: string;
  /** What others rely on. It can grow at its end; any other change breaks them. */
  shape: string;
  /** The key of the table that a column or constraint is part of. */
  parent: string | null;
  /** The keys of whatever PostgreSQL knows to use this. */
  dependents: string[];
}

/** What a database defines, by key. */
export type Catalogue = Map<string, Entry>;

export async function readCatalogue(session: Session): Promise<Catalogue> {
  const catalogue: Catalogue = new Map();
  for (const entry of (await session.query<Entry>(query)).rows) {
    if (catalogue.has(entry.key)) throw new Error(`The ${entry.key} is overloaded. Drop one.`);
    catalogue.set(entry.key, entry);
  }
  return catalogue;
}

export interface Difference {
  key: string;
  migrated?: string;
  wanted?: string;
}

/** How what the migrations define differs from what the schemas want. */
export function differences(migrated: Catalogue, wanted: Catalogue): Difference[] {
  return [...new Set([...migrated.keys(), ...wanted.keys()])]
    .sort()
    .map((key) => ({
      key,
      migrated: migrated.get(key)?.definition,
      wanted: wanted.get(key)?.definition,
    }))
    .filter((difference) => difference.migrated !== difference.wanted);
}
