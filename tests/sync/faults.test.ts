import { execFileSync, spawnSync } from 'node:child_process';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { FIRST_DRAFT_ROW_ID } from '../../src/model/row.ts';
import { importSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { foundTeam, storedRows } from '../support/team.ts';

const server = await startServer({ pglite: true, env: { HANG_SECONDS: '10' } });
afterAll(() => server.stop());
const team = await foundTeam(server);
const ben = await team.invite('Ben');

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 60_000 });
const backendPids = () =>
  String(spawnSync('pgrep', ['-P', String(server.pid())]).stdout).match(/\d+/g) ?? [];

/** With a limit of 0 every write to a file fails, as it does on a full disk. */
function limitFileSize(bytes: string) {
  // A backend that is started later inherits the server's limit; one may be ending just now.
  execFileSync('prlimit', [`--pid=${server.pid()}`, `--fsize=${bytes}:`]);
  for (const pid of backendPids()) spawnSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
}

/** Each breaks the server, and resolves once nothing stands in the way of its recovery. */
const FAULTS = {
  async 'kill -9'() {
    await server.kill();
    await server.restart();
  },
  'a hung database': async () => void process.kill(Number(backendPids()[0]), 'SIGSTOP'),
  ...(process.platform === 'linux' && {
    async 'a full disk'() {
      const printed = server.output().length;
      limitFileSize('0');
      await eventually(() => server.output().slice(printed)).toMatch(/The disk refused a write/);
      limitFileSize('unlimited');
    },
  }),
};

async function watching(person, dataset: string, onRows = (_rows) => {}) {
  const tab = openTab(supabaseTransport(person));
  onTestFinished(() => tab.close());
  const grid = tab.watchDataset(dataset, onRows);
  await eventually(grid.status).toBe('live');
  return grid;
}

test.each(Object.entries(FAULTS))(
  '%s amid edits and an import loses nothing, and shows no half',
  { timeout: 180_000 },
  async (_, fault) => {
    const dataset = await team.createDataset('Log', { Entry: 'text' }, { rows: [['first']] });
    const editor = await watching(team.owner, dataset);
    const importedCounts = new Set<number>();
    const watcher = await watching(ben, dataset, (rows) =>
      importedCounts.add(rows.filter(([, { c1 }]) => c1 === 'imported').length),
    );

    const edits: Promise<unknown>[] = [];
    const addRows = () => {
      for (let count = 0; count < 10; count++) {
        edits.push(
          editor.edit({
            add: [[FIRST_DRAFT_ROW_ID + edits.length, { c1: `edit ${edits.length}` }]],
          }),
        );
      }
    };
    let broken: Promise<void> | undefined;
    const steps = importSteps(supabaseTransport(team.owner), {
      dataset,
      mode: 'append',
      source: 'x',
    });
    const counts = await runImport(steps, {
      async *batches() {
        for (let batch = 0; batch < 6; batch++) {
          addRows();
          await edits.at(-8);
          if (batch === 3) broken = fault();
          yield {
            rows: JSON.stringify(Array.from({ length: 1000 }, () => ({ c1: 'imported' }))),
            progress: 0,
          };
        }
      },
    });
    await Promise.all([broken, ...edits]);

    const stored = await storedRows(server, dataset);
    expect(counts.added).toBe(6000);
    expect(stored.map(([, { c1 }]) => c1).filter((entry) => entry !== 'imported')).toEqual([
      'first',
      ...edits.map((_, index) => `edit ${index}`),
    ]);
    await eventually(() => [editor.rows().length, watcher.rows().length]).toEqual([6061, 6061]);
    expect([editor.rows(), watcher.rows()]).toEqual([stored, stored]);
    await eventually(() => importedCounts).toEqual(new Set([0, 6000]));
  },
);
