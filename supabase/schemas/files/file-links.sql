-- A link lets anyone download one file. It is a row, unlike an address signed by Storage, so that
-- it can be revoked and ends with its file even when a copy shares the object.
create table private.file_links (
  id uuid primary key default gen_random_uuid(),
  file_id uuid not null references private.files on delete cascade,
  token text not null unique default private.new_secret(),
  created_by uuid references private.profiles on delete set null,
  creator_name text not null,
  created_at timestamptz not null default now(),
  expires_at timestamptz not null
);
create index file_links_file_id_idx on private.file_links (file_id);

alter table private.file_links enable row level security;
create policy "Editors see a file's links, and viewers their own" on private.file_links
for select to authenticated using (
  private.role_in((select workspace_id from private.files where files.id = file_id))
    >= case when created_by = (select auth.uid()) then 'viewer' else 'editor' end::private.role
);

create view public.file_links with (security_invoker) as
select id, file_id, token, creator_name, created_at, expires_at
from private.file_links where expires_at > now();

grant select on private.file_links, public.file_links to authenticated;

-- Answers {id, token}.
create function public.create_file_link(file uuid, hours integer default 24, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  link private.file_links;
begin
  perform private.require_role(
    (select workspace_id from private.files where id = file and is_stored for key share), 'viewer', 'file'
  );
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if hours is null or hours not between 1 and 720 then
    perform private.refuse(422, 'A link lasts from an hour to 30 days.');
  end if;

  delete from private.file_links where file_id = file and expires_at <= now();
  insert into private.file_links (file_id, created_by, creator_name, expires_at)
  select file, id, name, now() + make_interval(hours => hours) from private.profiles where id = auth.uid()
  returning * into link;
  return private.answer(mutation, jsonb_build_object('id', link.id, 'token', link.token));
end $$;

create function public.revoke_file_link(link uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.file_links;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  select * into target from private.file_links where id = link;
  perform private.require_role(
    (select workspace_id from private.files where id = target.file_id),
    case when target.created_by = auth.uid() then 'viewer' else 'editor' end::private.role,
    'link'
  );
  delete from private.file_links where id = link;
  return private.answer(mutation, '{}');
end $$;

grant execute on function public.create_file_link, public.revoke_file_link to authenticated;

-- For the function that serves links. Answers {name, storage_key}, or null for a dead link.
create function public.read_file_link(token text)
returns jsonb language sql stable security definer set search_path = ''
return (
  select jsonb_build_object('name', name, 'storage_key', storage_key)
  from private.file_links join private.files on files.id = file_id
  where file_links.token = read_file_link.token and expires_at > now()
);
grant execute on function public.read_file_link to service_role;
