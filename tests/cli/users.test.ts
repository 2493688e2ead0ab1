import { expect, test } from 'vitest';
import {
  destinationOf,
  eventually,
  fileServer,
  join,
  newEmail,
  ownFolder,
} from '../server/helpers.ts';
import { addFactor } from '../support/authenticator.ts';
import { runCli } from '../support/cli.ts';
import { PASSWORD } from '../support/server.ts';

const server = await fileServer();
const users = (...args: string[]) => server.cli(['users', ...args]);

test('create takes a password, or prints a way to choose one', async () => {
  const [first, second] = [newEmail(), newEmail()];
  await server.cli(['users', 'create', first.toUpperCase(), '--password-stdin'], `${PASSWORD}\n`);
  await server.signIn(first);

  const { stdout } = await users('create', second);
  const { auth } = server.client();
  await auth.verifyOtp({ email: second, token: /code: (\d+)/.exec(stdout)![1], type: 'recovery' });
  await auth.updateUser({ password: PASSWORD });
  await server.signIn(second);
  expect((await users('create', second)).stderr).toContain('already has an account');
});

test('recover prints a link that signs its owner in', async () => {
  const { stdout } = await users('recover', (await server.signUp()).email);
  expect((await destinationOf(/http\S+/.exec(stdout)![0])).hash).toMatch(
    /access_token=.*type=recovery/,
  );
});

test('disable cuts an account off at once, and enable lets it back', async () => {
  const ada = await server.signUp();
  await ada.rpc('set_pass', { topic: 'team', may_write: true });
  const { states } = await join(ada, 'team', { private: true });
  await users('disable', ada.email);
  expect((await ada.rpc('whoami')).status).toBe(401);
  await expect(server.signIn(ada.email)).rejects.toMatchObject({ code: 'user_banned' });
  await eventually(() =>
    expect(states.slice(0, 3)).toEqual(['SUBSCRIBED', 'CHANNEL_ERROR', 'CHANNEL_ERROR']),
  );
  expect((await users()).stdout).toMatch(new RegExp(`${ada.email} +disabled`));

  await users('enable', ada.email);
  expect((await (await server.signIn(ada.email)).rpc('whoami')).status).toBe(200);
});

test('reset-factor lets someone in without their phone, and signs the phone out', async () => {
  const ada = await server.signUp();
  expect((await users('reset-factor', ada.email)).stdout).toContain('has no second factor');
  await addFactor(ada);
  expect(JSON.parse((await users('list', '--json')).stdout)).toContainEqual(
    expect.objectContaining({ email: ada.email, hasSecondFactor: true }),
  );
  expect((await users('reset-factor', ada.email)).stdout).toContain('no longer has');
  expect((await ada.rpc('whoami')).status).toBe(401);
  expect((await server.signIn(ada.email)).user).toMatchObject({ factors: [] });
});

test('delete asks first', async () => {
  const { email } = await server.signUp();
  expect(await users('delete', email)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await users('delete', email, '--yes')).toMatchObject({ code: 0 });
  expect((await users('delete', email, '--yes')).stderr).toContain('No account has the address');
});

test('a folder without data is refused, and a stopped server’s is opened', async () => {
  expect((await runCli(['users', '--data', ownFolder()])).stderr).toContain(
    'holds no Tallywall database',
  );
  const { email } = await server.signUp();
  await server.kill();
  expect(JSON.parse((await users('list', '--json')).stdout)).toContainEqual(
    expect.objectContaining({ email, status: 'active' }),
  );
});
