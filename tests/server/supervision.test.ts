import { expect, test } from 'vitest';
import { eventually, expectHealthy, fileServer, join } from './helpers.ts';

const server = await fileServer({ pglite: true, env: { LOG_LEVEL: 'debug' } });
const ada = await server.signUp();

const backendPid = () => Number([...server.output().matchAll(/"pid":(\d+)/g)].at(-1)![1]);
const spinForever = () => ada.rpc('spin', { seconds: 3600 }).then((result) => result);

/** Resolves once a query no longer gets through. */
async function databaseIsStuck() {
  await eventually(async () => {
    const { error } = await ada.rpc('whoami').abortSignal(AbortSignal.timeout(500));
    expect(error).not.toBeNull();
  });
}

test('kill -9 of either process loses no acknowledged write', async () => {
  const acknowledged: number[] = [];
  async function writeUntil(crash: () => unknown) {
    const goal = acknowledged.length + 40;
    const writer = async () => {
      while (acknowledged.length < goal) {
        const { data } = await ada.rpc('add_note', { body: 'kept' });
        if (data !== null && acknowledged.push(data) === goal) await crash();
      }
    };
    await Promise.all([writer(), writer(), writer()]);
  }
  await writeUntil(() => process.kill(backendPid(), 'SIGKILL'));
  await writeUntil(() => server.kill());
  await server.restart();
  const { data } = await ada.from('notes').select('id');
  expect(data!.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
});

test('a backend that is stuck in a query does not outlive its server', async () => {
  void spinForever();
  await databaseIsStuck();
  // This resolves only when both processes have let go of their output.
  await server.kill();
  await server.restart();
  expect((await ada.rpc('whoami')).error).toBeNull();
});

test('SIGTERM lets a request finish, and ends with code 0', async () => {
  const slow = ada.rpc('spin', { seconds: 3 }).then((result) => result);
  await databaseIsStuck();
  expect(await server.kill('SIGTERM')).toBe(0);
  expect((await slow).status).toBe(204);
});

test('a hung database is restarted, and channels are made to rejoin', async () => {
  await server.restart({ HANG_SECONDS: '4' });
  await ada.rpc('set_pass', { topic: 'news', may_write: false });
  const listener = await join(ada, 'news', { private: true });

  expect((await spinForever()).status).toBe(503);
  expect(server.output()).toContain('The database has hung');
  await expectHealthy(server);
  await eventually(() =>
    expect(listener.states.filter((state) => state === 'SUBSCRIBED')).toHaveLength(2),
  );
  await ada.rpc('announce', { topic: 'news', payload: {} });
  await expect.poll(listener.events).toEqual(['news']);
});
