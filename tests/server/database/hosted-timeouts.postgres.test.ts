import { afterAll, expect, test } from 'vitest';
import { startServer } from '../../support/server.ts';

const server = await startServer();
afterAll(() => server.stop());

const SHOW = `select current_setting('statement_timeout') as timeout`;
await server.sql(`
  create view public.limits as ${SHOW};
  create function public.usual() returns text language sql as $$ ${SHOW} $$;
  create function public.hasty() returns void language sql set statement_timeout = '50ms'
    as $$ select pg_sleep(2) $$;
  grant select on public.limits to public;
  grant execute on function public.usual, public.hasty to public`);
await server.restart();

test('a visitor gets 3 s and a person 8 s, in functions and in views', async () => {
  const limitsOf = async (client) => [
    (await client.rpc('usual')).data,
    (await client.from('limits').select().single()).data.timeout,
  ];
  expect(await limitsOf(server.client())).toEqual(['3s', '3s']);
  expect(await limitsOf(await server.signUp('ada@example.com'))).toEqual(['8s', '8s']);
});

test('a function’s own limit holds instead', async () => {
  expect((await server.client().rpc('hasty')).error).toMatchObject({ code: '57014' });
});
