import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Unavailable } from '../../src/sync/errors.ts';
import { importSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { foundTeam, storedRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
const real = supabaseTransport(team.owner);

/** The first call of a function gets no answer, and its sender cancels. `mishap` may send it. */
function cancelledAt(name: string, mishap: (send: () => Promise<unknown>) => unknown) {
  const cancel = new AbortController();
  async function call(called, args) {
    if (called !== name || cancel.signal.aborted) return real.call(called, args);
    await mishap(() => real.call(called, args));
    cancel.abort();
    throw new Unavailable('No answer.');
  }
  return { transport: { ...real, call }, signal: cancel.signal };
}

function requestOn({ transport, signal }, name: string, args: object) {
  const tab = openTab(transport);
  onTestFinished(() => tab.close());
  return tab.client.request(name, args, { signal });
}

test('a cancelled request does nothing, even when it was held up and arrives later', async () => {
  const dataset = await team.createDataset('Stock', { Item: 'text' });
  let arrive;
  const line = cancelledAt('delete_dataset', (send) => void (arrive = send));

  await expect(requestOn(line, 'delete_dataset', { dataset })).rejects.toThrow(/abort/);
  await arrive();
  expect(await real.select('datasets', { id: dataset })).toHaveLength(1);
});

test('a request that was cancelled too late gives its answer', async () => {
  const line = cancelledAt('create_dataset', (send) => send());
  const id = await requestOn(line, 'create_dataset', { workspace: team.workspace, name: 'Late' });
  expect(await real.select('datasets', { name: 'Late' })).toMatchObject([{ id }]);
});

test.each([
  ['was lost is called off', () => {}, 'AbortError', 0],
  ['got through counts', (send) => send(), 'committed', 1],
])('a cancelled import whose commit %s', async (_, mishap, outcome, rowCount) => {
  const dataset = await team.createDataset('Stock', { Item: 'text' });
  const { transport, signal } = cancelledAt('finish_import', mishap);
  const running = runImport(importSteps(transport, { dataset, mode: 'append', source: 'x' }), {
    batches: () => [{ rows: '[{"c1": "pens"}]', progress: 1 }],
    signal,
  });
  const ended = await running.then(() => 'committed').catch((error) => error.name);
  expect([ended, (await storedRows(server, dataset)).length]).toEqual([outcome, rowCount]);
});
