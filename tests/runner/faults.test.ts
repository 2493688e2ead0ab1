import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { founded, jobsByHand } from '../support/background.ts';
import { runCli } from '../support/cli.ts';
import { ageRunners, createBoardOf, visitLink } from '../support/publishing.ts';
import type { TestServer } from '../support/server.ts';
import { call, type Team } from '../support/team.ts';

/** A link to the count of a dataset with these days in it. */
async function linkedCount(server: TestServer, team: Team, days = ['2026-03-01'], config = {}) {
  const dataset = await team.createDataset(
    'Log',
    { Day: 'date' },
    { rows: days.map((day) => [day]) },
  );
  const { board } = await createBoardOf(team, {
    Rows: { kind: 'number', dataset_id: dataset, config },
  });
  const { token } = await call(team.owner, 'create_share', { board });
  const add = () => call(team.owner, 'edit_records', { dataset, rows: [{}] });
  return { add, visitor: visitLink(server, token) };
}

const childrenOf = (pid: number) =>
  String(execFileSync('pgrep', ['-P', String(pid)]))
    .split('\n')
    .filter(Boolean)
    .map(Number);
const statusIn = ({ owner, workspace }: Team) => call(owner, 'read_runner_status', { workspace });

test('with the runner killed a link says that it is stale, and recovers by itself', async () => {
  const { server, team } = await founded();
  expect(await statusIn(team)).toEqual({ state: 'none' });
  const runner = await server.startRunner();
  const { add, visitor } = await linkedCount(server, team);
  await expect.poll(visitor.figures).toEqual({ Rows: 1 });
  expect([await visitor.isStale(), await statusIn(team)]).toEqual([false, { state: 'current' }]);

  runner.child.kill('SIGKILL');
  await runner.ended;
  await add();
  await ageRunners(server);
  expect([await visitor.isStale(), visitor.figures()]).toEqual([true, { Rows: 1 }]);
  expect(await statusIn(team)).toMatchObject({ state: 'away' });

  await server.startRunner();
  await expect.poll(visitor.figures).toEqual({ Rows: 2 });
  expect(await visitor.isStale()).toBe(false);
});

test('when one of two runners is killed the other takes over, and no viewer goes back in time', async () => {
  const { server, team } = await founded();
  const first = await server.startRunner();
  const { add, visitor } = await linkedCount(server, team);
  await expect.poll(visitor.figures).toEqual({ Rows: 1 });
  await server.startRunner();

  let count = 1;
  const feed = async (rows: number) => {
    for (const last = count + rows; count < last; count++) await add();
  };
  await feed(20);
  first.child.kill('SIGKILL');
  await feed(20);
  await expect.poll(visitor.figures, { timeout: 45_000 }).toEqual({ Rows: count });
  const counts = visitor.seen.map(({ Rows = 0 }) => Rows);
  expect(counts).toEqual(counts.toSorted((a, b) => a - b));
});

test('a workspace that hangs is stopped and tried again, while another carries on', async () => {
  const { server, team } = await founded();
  const runner = await server.startRunner({ RUNNER_HANG_SECONDS: '8' });
  const stuck = await linkedCount(server, team);
  await expect.poll(stuck.visitor.figures).toEqual({ Rows: 1 });
  const [itsProcess] = childrenOf(runner.child.pid!);

  const { id: workspace } = await call(team.owner, 'create_workspace', { name: 'Other' });
  const widgets = [{ kind: 'text', title: 'Before' }];
  const { id: board } = await call(team.owner, 'create_board', {
    workspace,
    name: 'Notes',
    widgets,
  });
  const other = visitLink(server, (await call(team.owner, 'create_share', { board })).token);
  process.kill(itsProcess, 'SIGSTOP');
  await stuck.add();
  await call(team.owner, 'edit_widgets', { board, additions: [{ kind: 'text', title: 'After' }] });

  await expect.poll(() => Object.keys(other.widgets())).toContain('After');
  await expect.poll(stuck.visitor.figures, { timeout: 45_000 }).toEqual({ Rows: 2 });
  expect(runner.printed.stderr).toContain('did not finish within 8 seconds');
});

test('a workspace that outgrows the memory budget is given up, and its members are told why', async () => {
  const { server, team } = await founded();
  await server.startRunner({ RUNNER_MEMORY_MB: '32' });
  await linkedCount(server, team);
  await expect
    .poll(() => statusIn(team))
    .toMatchObject({
      state: 'behind',
      problem: 'Its datasets need more than the runner’s 32 MB of memory.',
    });
});

test('“today” rolls over on a link with no write', async () => {
  const { server, team } = await founded();
  const { checkIn } = jobsByHand(server, team);
  await checkIn();
  const today = { range: { kind: 'this', unit: 'day' } };
  const { visitor } = await linkedCount(
    server,
    team,
    ['2126-03-01', '2126-03-02', '2126-03-02'],
    today,
  );

  await checkIn('2126-03-01T23:00:00Z');
  await expect.poll(visitor.figures).toEqual({ Rows: 1 });
  await checkIn('2126-03-01T23:59:59Z');
  await expect.poll(visitor.figures).toEqual({ Rows: 2 });
});

test('serve runs a runner of its own, starts it again, and reports it', async () => {
  const { server, team } = await founded({ env: { RUNNER: 'true', LOG_LEVEL: 'debug' } });
  const health = async () => (await fetch(`${server.url}/healthz`)).json();
  await expect.poll(health).toMatchObject({ status: 'ok', runner: 'current' });
  const { add, visitor } = await linkedCount(server, team);
  await expect.poll(visitor.figures).toEqual({ Rows: 1 });

  process.kill(
    Number(/"pid":(\d+),"msg":"Started the runner"/.exec(server.output())![1]),
    'SIGTERM',
  );
  await add();
  await expect.poll(() => server.output().match(/The runner has started/g)).toHaveLength(2);
  await add();
  await expect.poll(visitor.figures).toEqual({ Rows: 3 });
});

test('a runner with the wrong key says so and ends', async () => {
  const { server } = await founded();
  for (const key of [server.key, 'sb_secret_wrong']) {
    expect(await runCli(['runner', '--url', server.url, '--key', key])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('A runner needs the secret key.'),
    });
  }
});
