import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { importSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import type { SignedIn, TestServer } from './server.ts';

/** Calls a SQL function as the app does: returns its answer, or throws its refusal. */
export function call(person: SignedIn, name: string, args: object = {}) {
  return supabaseTransport(person).call<never>(name, args);
}

/** The first account on a server, with its workspace and a way to bring in others. */
export async function foundTeam(server: TestServer, name = 'Ada') {
  const signUp = (who: string) =>
    server.signUp(`${who.toLowerCase().replace(' ', '.')}@example.com`, { name: who });
  const owner = await signUp(name);
  const workspace: string = (await owner.from('workspaces').select('id').single()).data!.id;

  async function invite(who: string, role = 'editor') {
    const person = await signUp(who);
    const { token } = await call(owner, 'create_invitation', { workspace, role });
    await call(person, 'accept_invitation', { token });
    return person;
  }

  /** `columns` maps names to types; they get the ids c1, c2, … in order. Rows are arrays. */
  async function createDataset(
    title: string,
    columns: Record<string, string>,
    { key = [] as string[], rows = [] as unknown[][] } = {},
  ): Promise<string> {
    const dataset = await call(owner, 'create_dataset', {
      workspace,
      name: title,
      columns: Object.entries(columns).map(([column, type]) => ({ name: column, type })),
      key_columns: key,
    });
    if (rows.length > 0) await importRows(owner, dataset, 'append', rows);
    return dataset;
  }

  return { owner, workspace, invite, createDataset };
}

export type Team = Awaited<ReturnType<typeof foundTeam>>;

/** `['a', 1]` becomes `{ c1: 'a', c2: 1 }`; undefined leaves a column unnamed. */
export function cellsOf(row: unknown[]) {
  return Object.fromEntries(row.map((cell, index) => [`c${index + 1}`, cell]));
}

export function importRows(person: SignedIn, dataset: string, mode, rows: unknown[][], plan = {}) {
  const steps = importSteps(supabaseTransport(person), {
    dataset,
    mode,
    source: 'rows.csv',
    ...plan,
  });
  return runImport(steps, {
    *batches() {
      for (let start = 0; start < rows.length; start += 5000) {
        yield { rows: JSON.stringify(rows.slice(start, start + 5000).map(cellsOf)), progress: 0 };
      }
    },
  });
}

/** Every current record as `[id, cells]`, straight from the database. */
export async function storedRows(server: TestServer, dataset: string) {
  const rows = await server.sql<{ id: number; cells: Record<string, unknown> }>(
    'select id::integer, cells from public.records where dataset_id = $1 order by id',
    [dataset],
  );
  return rows.map(({ id, cells }) => [id, cells] as const);
}

/** Runs the database's clean-up until it has nothing left to do. */
export async function maintain(server: TestServer) {
  for (let more = true; more;) {
    const report = await maintainOnce(server);
    if (report.failures.length > 0) throw new Error(report.failures.join('\n'));
    more = report.more;
  }
}

/** On PostgreSQL it gets as long as Supabase gives it. */
export async function maintainOnce(server: TestServer) {
  type Report = { more: boolean; failures: string[] };
  const [{ report }] = await server.sql<{ report: Report }>(
    `set local statement_timeout = '8s'; select public.maintain() as report`,
  );
  return report;
}
