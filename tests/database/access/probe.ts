import type { TestServer } from '../../support/server.ts';
import type { World } from './world.ts';

/** Runs statements as someone and takes them back, so that one world serves even for deletions. */
export async function probe(server: TestServer, { actors }: World) {
  await server.sql('create schema probe');
  await server.sql(`
  create function probe.attempt(user_id text, aal text, statement text) returns text language plpgsql as $$
  declare
    role text := case user_id when '' then 'anon' when 'runner' then 'service_role' else 'authenticated' end;
    has_rows boolean;
  begin
    perform set_config('request.jwt.claims', json_build_object('sub', nullif(nullif(user_id, ''), 'runner'), 'role', role, 'aal', aal)::text, true);
    perform set_config('role', role, true);
    execute format('with outcome as materialized (%s) select count(*) > 0 from outcome', statement) into has_rows;
    raise exception using errcode = 'UNDO0';
  exception
    when sqlstate 'UNDO0' then return case when has_rows then 'allowed' else 'no rows' end;
    when others then return sqlstate || ' ' || sqlerrm;
  end $$`);

  const names = async (query: string) =>
    (await server.sql<{ name: string }>(query)).map(({ name }) => name).sort();

  async function attempt(actor: string, statement: string) {
    const query = 'select probe.attempt($1, $2, $3) as outcome';
    const userId = actor === 'runner' ? actor : (actors[actor].user?.id ?? '');
    const level = await actors[actor]?.auth.mfa.getAuthenticatorAssuranceLevel();
    const aal = level?.data.currentLevel ?? '';
    return (await server.sql(query, [userId, aal, statement]))[0].outcome;
  }

  async function asStatement(name: string, args: object) {
    const arrays = await names(`
    select parameter_name as name from information_schema.parameters
    where specific_schema = 'public' and specific_name ~ '^${name}_[0-9]+$' and data_type = 'ARRAY'`);
    const named = Object.entries(args).map(([arg, value]) => {
      if (arrays.includes(arg)) return `"${arg}" => '{${value.join()}}'`;
      return `"${arg}" => '${typeof value === 'string' ? value : JSON.stringify(value)}'`;
    });
    return `select public.${name}(${named.join()})`;
  }

  return { names, attempt, asStatement };
}
