import { type Catalogue, readCatalogue } from './catalogue.ts';
import { readSchemaFiles, type Statement } from './schema-files.ts';
import { rehearse, type ScratchDatabase } from './scratch-database.ts';
import { StatementRunner } from './statement-runner.ts';

export interface Schemas {
  /** Each comes after whatever it needs. */
  statements: Statement[];
  catalogue: Catalogue;
}

/** PostgreSQL would not name these as missing, so they go before all else. */
const FIRST = [/^create schema/i, /^alter default/i, /^(create (unlogged )?|alter )table/i];

function rank({ code }: Statement): number {
  const index = FIRST.findIndex((pattern) => pattern.test(code));
  return index < 0 ? FIRST.length : index;
}

/** Tries out the schema files in a database that has no migrations, and leaves it as it was. */
export async function loadSchemas(database: ScratchDatabase, folder: string): Promise<Schemas> {
  const statements = (await readSchemaFiles(folder)).sort((a, b) => rank(a) - rank(b));
  return rehearse(database, async (session) => {
    const runner = new StatementRunner(session);
    for (const statement of statements) await runner.run(statement, statements);
    return { statements: runner.done, catalogue: await readCatalogue(session) };
  });
}
