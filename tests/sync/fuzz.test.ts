import { afterAll, beforeAll, expect, test } from 'vitest';
import { FIRST_DRAFT_ROW_ID } from '../../src/model/row.ts';
import { Refusal } from '../../src/sync/errors.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { seededRandom, type Random } from '../support/random.ts';
import { startServer, type SignedIn, type TestServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { call, foundTeam, importRows, storedRows, type Team } from '../support/team.ts';
import { unreliable } from './unreliable.ts';

let server: TestServer;
let team: Team;
let people: SignedIn[];

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
  people = [await team.invite('Ben'), await team.invite('Cy'), await team.invite('Dee')];
});
afterAll(() => server.stop());

let lastDraft = FIRST_DRAFT_ROW_ID;

function joinIn(person: SignedIn, dataset: string, random: Random, kept?) {
  const network = unreliable(supabaseTransport(person), random);
  const tab = openTab(network.transport, kept);
  const workspace = tab.watch(tab.client.workspace(team.workspace));
  return { person, network, tab, workspace, grid: tab.watchDataset(dataset) };
}

function editAtRandom({ grid, tab }: ReturnType<typeof joinIn>, id: string, random: Random) {
  const row = random.pick(grid.rows() ?? [])?.[0];
  const roll = random.next();
  if (roll < 0.1) {
    const patch = { name: `Stock ${random.below(1000)}` };
    void tab.client.edit({ stream: id, call: 'update_dataset', args: { dataset: id, patch } });
  } else if (roll < 0.35 || row === undefined) {
    void grid.edit({ add: [[++lastDraft, { c1: `added ${lastDraft}`, c2: 0 }]] });
  } else if (roll < 0.45) {
    void grid.edit({ remove: [row] });
  } else if (roll < 0.55) {
    void grid.edit({ patch: [[row, { c1: `item ${random.below(12)}` }]] });
  } else {
    const cells = random.pick([{ c2: random.below(100) }, { c3: 'noted' }, { c3: null }]);
    void grid.edit({ patch: [[row, cells]] });
  }
}

function randomItems(random: Random) {
  const keys = Array.from({ length: 12 }, (_, index) => `item ${index}`);
  return keys.filter(() => random.chance(0.7)).map((key) => [key, random.below(100)]);
}

test.each([1, 2, 3, 4])(
  'clients on a bad network end equal to the database (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const columns = { Item: 'text', Count: 'number', Note: 'text' };
    const dataset = await team.createDataset('Stock', columns, {
      key: ['Item'],
      rows: randomItems(random),
    });
    const clients = people.map((person) => joinIn(person, dataset, random));
    clients.push(joinIn(people[0], dataset, random, clients[0].tab.kept));
    let importing: Promise<unknown> = Promise.resolve();

    for (let step = 0; step < 150; step++) {
      const index = random.below(clients.length);
      const client = clients[index];
      const roll = random.next();
      if (roll < 0.06) {
        client.network.setCut(!client.network.isCut());
      } else if (roll < 0.08) {
        client.tab.close();
        clients[index] = joinIn(client.person, dataset, random, client.tab.kept);
      } else if (roll < 0.12) {
        const [mode, rows] = [random.pick(['merge', 'mirror', 'replace']), randomItems(random)];
        importing = importing
          .then(() => importRows(team.owner, dataset, mode, rows))
          // An edit may give two rows a key that the file also has, which refuses the import whole.
          .catch((error) => expect(error).toBeInstanceOf(Refusal));
      } else if (roll < 0.14) {
        await server.sql('delete from private.changes where stream_id = $1', [dataset]);
      } else {
        editAtRandom(client, dataset, random);
      }
      // A round trip, which paces the steps to the server on any machine.
      await call(team.owner, 'read_changes', { stream: dataset });
    }

    await importing;
    for (const { network, tab } of clients) {
      network.mend();
      tab.client.outbox.retryNow();
    }
    await expect
      .poll(() => clients.map(({ tab }) => tab.kept.size), { timeout: 40_000 })
      .toEqual([0, 0, 0, 0]);
    // The safety check, brought forward: the last message of all may have been among the lost.
    await Promise.all(clients.map(({ tab }) => tab.client.catchUp()));

    const stored = await storedRows(server, dataset);
    const { data: described } = await team.owner
      .from('datasets')
      .select()
      .eq('id', dataset)
      .single();
    expect(described.row_count).toBe(stored.length);
    expect(described.seq).toBeGreaterThan(40);
    for (const { grid, workspace, tab } of clients) {
      expect(await grid.readRows()).toEqual(stored);
      await expect.poll(grid.rows).toEqual(stored);
      await expect.poll(() => grid.dataset().name).toBe(described.name);
      await expect.poll(() => workspace().entities.datasets.get(dataset).name).toBe(described.name);
      expect(tab.client.outbox.unconfirmed(dataset)).toEqual([]);
      tab.close();
    }
  },
);
