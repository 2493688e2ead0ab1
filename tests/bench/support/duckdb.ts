import { pathToFileURL } from 'node:url';
import { installReference } from './references.ts';

/** An empty DuckDB-WASM in this thread, so that no message is on its clock. */
export async function openDuckDb() {
  const index = installReference(
    'duckdb',
    '@duckdb/duckdb-wasm@1.32.0',
    `import { createRequire } from 'node:module';
     const require = createRequire(import.meta.url);
     const duckdb = require('@duckdb/duckdb-wasm/blocking');
     const eh = { mainModule: require.resolve('@duckdb/duckdb-wasm/dist/duckdb-eh.wasm') };
     export const db = await duckdb.createDuckDB({ mvp: eh, eh }, new duckdb.VoidLogger(), duckdb.NODE_RUNTIME);
     await db.instantiate();`,
  );
  const { db } = await import(pathToFileURL(index).href);
  return { db, connection: db.connect() };
}
