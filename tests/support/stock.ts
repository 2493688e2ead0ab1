import { expect } from 'vitest';
import { importSteps, restoreSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import type { TestServer } from './server.ts';
import { call, cellsOf, foundTeam, importRows, storedRows } from './team.ts';

export const COLUMNS = { Item: 'text', Count: 'number', Note: 'text' };
export const STOCK = [
  ['pens', 1, 'blue'],
  ['ink', 2],
  ['clips', 3],
];

/** A team with small datasets of stock, and short ways to import into them and look at them. */
export async function stockroom(server: TestServer) {
  const team = await foundTeam(server);
  const transport = supabaseTransport(team.owner);
  const described = async (dataset: string) =>
    (await team.owner.from('datasets').select().eq('id', dataset).maybeSingle()).data;

  /** The import that made a generation. */
  async function importOf(dataset: string, generation: number) {
    const made = { dataset_id: dataset, generation, status: 'committed' };
    return (await team.owner.from('imports').select().match(made).single()).data;
  }

  return {
    team,
    transport,
    described,
    importOf,
    stock: (key = ['Item']) => team.createDataset('Stock', COLUMNS, { key, rows: STOCK }),
    load: (dataset: string, mode: string, rows: unknown[][], plan = {}) =>
      importRows(team.owner, dataset, mode, rows, plan),
    edit: (dataset: string, args: object) => call(team.owner, 'edit_records', { dataset, ...args }),
    changeColumns: (dataset: string, ...changes: object[]) =>
      call(team.owner, 'change_columns', { dataset, changes }),
    versionsOf: async (dataset: string) =>
      (await server.sql('select from private.record_versions where dataset_id = $1', [dataset]))
        .length,

    /** Rows as `[id, …cells]`, having checked that the dataset's count agrees. */
    contents: async (dataset: string) => {
      const rows = await storedRows(server, dataset);
      expect((await described(dataset)).row_count).toBe(rows.length);
      return rows.map(([id, cells]) => [id, ...Object.values(cells)]);
    },

    /** An import that has sent one batch and has yet to finish. */
    staged: async (dataset: string, mode, rows: unknown[][], plan = {}) => {
      const steps = importSteps(transport, { dataset, mode, source: 'x.csv', ...plan });
      await steps.begin();
      await steps.writeBatch(0, JSON.stringify(rows.map(cellsOf)));
      return steps;
    },

    restoreBefore: async (dataset: string, generation: number, shown?) => {
      const { id } = await importOf(dataset, generation);
      return runImport(restoreSteps(transport, dataset, id, shown), {});
    },
  };
}
