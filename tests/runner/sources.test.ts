import { expect, test } from 'vitest';
import { addService, founded, inboxOf, rowOf } from '../support/background.ts';
import { ageRunners } from '../support/publishing.ts';
import { call, importRows, storedRows } from '../support/team.ts';
import { LOOPBACK, startSite } from '../support/web.ts';

const csv = (count: number, first = 1) =>
  [
    'Item,Stock',
    ...Array.from({ length: count }, (_, index) => `item ${index + first},${index + first}`),
  ].join('\n');

async function linking(answer, fields = {}, prepare = (team) => team.createDataset('Stock', {})) {
  const { server, team } = await founded();
  const runner = await server.startRunner(LOOPBACK);
  const site = await startSite(answer);
  const dataset = await prepare(team);
  const save = (source: object) => call(team.owner, 'save_source', { dataset, source });
  const { id } = await save({ kind: 'url', url: `${site.url}/stock.csv`, ...fields });
  const state = () => rowOf(team.owner, 'sources', { id });
  let pulledAt = null;
  /** Waits for the end of a pull that it has not yet seen. */
  async function pulled() {
    await expect.poll(async () => (await state()).pulled_at).not.toBe(pulledAt);
    const now = await state();
    pulledAt = now.pulled_at;
    return now;
  }
  async function refresh(next = site.answer) {
    site.answer = next;
    await call(team.owner, 'run_source', { dataset });
    return pulled();
  }
  const rows = async () =>
    (await storedRows(server, dataset)).map(([, cells]) => Object.values(cells));
  const described = () => rowOf(team.owner, 'datasets', { id: dataset });
  return { server, team, runner, site, dataset, id, save, pulled, refresh, rows, described };
}

test('a source is pulled at once and on schedule, and unchanged content only says that it is alive', async () => {
  const { site, pulled, rows, described } = await linking(() => csv(2), {
    mode: 'append',
    every_seconds: 1,
  });
  expect(await pulled()).toMatchObject({ problem: null });
  const first = await described();
  await pulled();
  const second = await described();
  expect([await rows(), second.generation]).toEqual([
    [
      ['item 1', 1],
      ['item 2', 2],
    ],
    first.generation,
  ]);
  expect([second.delivered_at > first.delivered_at, second.cadence_seconds]).toEqual([true, 600]);

  site.answer = () => csv(1, 3);
  await expect.poll(rows).toHaveLength(3);
});

test('whatever goes wrong leaves the rows as they were, and says what it was', async () => {
  const { team, pulled, refresh, rows } = await linking(() => csv(20));
  await pulled();
  const before = await rows();
  const brokenOff = (_, response) =>
    void response
      .writeHead(200, { 'content-length': 9999 })
      .write(csv(19), () => response.destroy());
  const cases = [
    [() => ({ status: 503 }), /answered 503 \(Service Unavailable\).$/, false],
    [
      () => '\n<!DOCTYPE html><form>Sign in</form>',
      /a web page, not with data. It may be a sign-in page/,
      false,
    ],
    [brokenOff, /broke off its answer.$/, false],
    [() => '', /^The source has no rows.$/, true],
    [() => csv(0), /^The source has no rows.$/, true],
    [
      () => csv(20).replace('Stock', 'Count'),
      /columns have changed: it has a new one, "Count".$/,
      true,
    ],
    [
      () => csv(20).replaceAll(/,.*/g, ''),
      /columns have changed: it no longer has "Stock".$/,
      true,
    ],
    [() => csv(9), /^The source has shrunk from 20 to 9 rows.$/, true],
    [
      () => csv(20).replace(',7', ',seven'),
      /^"seven" in column "Stock" on line 8 is not a number/,
      true,
    ],
  ];
  for (const [answer, problem, needs_review] of cases) {
    expect(await refresh(answer)).toMatchObject({
      problem: expect.stringMatching(problem),
      needs_review,
    });
    expect(await rows()).toEqual(before);
  }
  expect((await inboxOf(team.owner)).map(({ title }) => title)).toEqual(
    Array(2).fill('The source of “Stock” needs a look'),
  );

  expect(await refresh(() => csv(10))).toMatchObject({ problem: null, failing_since: null });
  expect(await rows()).toHaveLength(10);
});

test('“Refresh now” puts back what someone has replaced, and otherwise changes nothing', async () => {
  const { team, dataset, pulled, refresh, rows, described } = await linking(() => csv(2));
  await pulled();
  const before = await rows();
  await refresh();
  expect((await described()).generation).toBe(1);

  await importRows(team.owner, dataset, 'replace', [['wrong', 0]]);
  await refresh();
  expect(await rows()).toEqual(before);
});

test('what a person settled holds, until it is no longer the same', async () => {
  const file = (more: string) => `Item,Stock\npens,1\nink,TBD\n${more}`;
  const taken = { header: ['Item', 'Stock'], rows: 2, chosen: ['pads, 9999'], blanked: ['TBD'] };
  const { pulled, refresh, rows } = await linking(
    () => file('pads,9999\nglue,4'),
    { taken, read: { rows: [{ label: 'pads', keep: false }] } },
    (team) =>
      team.createDataset('Stock', { Item: 'text', Stock: 'number' }, { rows: [['old', 1]] }),
  );
  expect(await pulled()).toMatchObject({ problem: null });
  const settled = [['pens', 1], ['ink'], ['glue', 4]];
  expect(await rows()).toEqual(settled);

  for (const [more, problem] of [
    ['pads,50', /left out or put back by hand/],
    ['pads,9999\npads,50', /left out or put back by hand/],
    ['pads,9999\nglue,soon', /^"soon" on line 5 does not fit/],
  ]) {
    expect((await refresh(() => file(more))).problem).toMatch(problem);
    expect(await rows()).toEqual(settled);
  }
});

test('each part follows its own source, reshaped as a drop is', async () => {
  const sheet = (first: number) => `Item,Jan,Feb,Mar\npens,${first},2,3`;
  const read = { unpivot: true, year: 2026 };
  const { site, save, pulled, refresh, rows } = await linking(
    ({ url }) => sheet(url.pathname === '/paris' ? 7 : 1),
    { part: 'lyon', read },
    async (team) => {
      const dataset = await team.createDataset('Sales', {
        Depot: 'text',
        Item: 'text',
        Period: 'date',
        Value: 'number',
      });
      await importRows(
        team.owner,
        dataset,
        'append',
        [
          ['Lyon', 'old'],
          ['Nice', 'kept'],
        ],
        { part_column: 'Depot' },
      );
      return dataset;
    },
  );
  expect(await pulled()).toMatchObject({ problem: null, part: 'Lyon' });
  await save({ kind: 'url', url: `${site.url}/paris`, part: 'Paris', read });
  const januaries = async () =>
    (await rows())
      .map((it) => it.join())
      .filter((it) => !/-0[23]-/.test(it))
      .sort();
  await expect
    .poll(januaries)
    .toEqual(['Lyon,pens,2026-01-01,1', 'Nice,kept', 'Paris,pens,2026-01-01,7']);
  await refresh(() => sheet(9));
  await expect
    .poll(januaries)
    .toEqual(['Lyon,pens,2026-01-01,9', 'Nice,kept', 'Paris,pens,2026-01-01,9']);
});

test('secrets are sent, never shown, and dropped with the address', async () => {
  const headers = { Authorization: 'Bearer S3CRET' };
  const { server, team, runner, site, id, save, pulled, refresh } = await linking(() => csv(1), {
    headers,
  });
  await pulled();
  await save({ id, every_seconds: 60 });
  await pulled();
  expect(site.requests.at(-1).headers.authorization).toBe('Bearer S3CRET');

  await save({ id, url: `${site.url.replace('//', '//ada:S3CRET@')}/other.csv?key=S3CRET` });
  expect((await pulled()).link).toEqual({
    kind: 'url',
    address: `${site.url}/other.csv?…`,
    header_names: [],
  });
  expect(site.requests.at(-1).headers.authorization).toBe(`Basic ${btoa('ada:S3CRET')}`);
  await refresh(() => csv(2));
  const failed = await refresh(({ url, headers: sent }) => ({
    status: 401,
    body: url.href + sent.authorization,
  }));
  const refusal = await save({ id, headers: { Key: 'S3CRET\nX: 1' } }).catch(String);

  const changes = await call(team.owner, 'read_changes', { stream: team.workspace, after: 0 });
  const imports = (await team.owner.from('imports').select()).data;
  expect(refusal).toContain('on one line');
  expect(
    JSON.stringify([failed, refusal, changes, imports, runner.printed.all, server.output()]),
  ).not.toContain('S3CRET');
});

test('a preview brings the file to the editor who asked, and to nobody else', async () => {
  const large = csv(250_000);
  const { team, site, id, pulled } = await linking(() => csv(1), { headers: { Key: 'k' } });
  await pulled();
  site.answer = ({ headers }) => (headers.key ? large : { status: 401 });
  async function preview(source: object) {
    const asked = await call(team.owner, 'preview_source', { workspace: team.workspace, source });
    const read = (chunk = 0, person = team.owner) =>
      call(person, 'read_source_preview', { preview: asked.id, chunk });
    await expect.poll(read).not.toEqual({});
    return read;
  }

  const read = await preview({ id });
  expect(await read()).toMatchObject({ name: 'stock.csv', chunks: 2 });
  expect(atob((await read(0)).base64) + atob((await read(1)).base64)).toBe(large);
  await expect(read(0, await team.invite('Ben'))).rejects.toThrow('no access');
  expect((await (await preview({ id, url: `${site.url}/elsewhere` }))()).problem).toMatch(
    /answered 401/,
  );
});

test('a pull that is killed midway is done again whole, and one whose source changes is dropped', async () => {
  const { server, runner, site, id, save, pulled, rows } = await linking(() => undefined, {
    mode: 'append',
  });
  await expect.poll(() => site.requests).toHaveLength(1);
  runner.child.kill('SIGKILL');
  await runner.ended;
  await ageRunners(server);

  let release;
  site.answer = ({ url }) =>
    url.pathname === '/new' ? csv(1, 50) : new Promise((resolve) => (release = resolve));
  await server.startRunner(LOOPBACK);
  await expect.poll(() => site.requests).toHaveLength(2);
  await save({ id, url: `${site.url}/new` });
  release(csv(3));
  await pulled();
  expect(await rows()).toEqual([['item 50', 50]]);
});

test('an alert tells of a source that fails, and of its return', async () => {
  const { team, dataset, pulled, refresh } = await linking(() => csv(1));
  await pulled();
  const hook = await addService(team);
  await call(team.owner, 'save_alert', {
    dataset,
    alert: { name: 'Stock', when: 'late', destinations: [hook.id] },
  });
  await refresh(() => ({ status: 404 }));
  await expect
    .poll(hook.texts)
    .toEqual([expect.stringMatching(/^The source of “Stock” is failing. .* 404/)]);
  await refresh(() => csv(1));
  await expect.poll(hook.types).toEqual(['alert.fired', 'alert.recovered']);
});
