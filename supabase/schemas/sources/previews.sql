-- A browser cannot fetch a source, so a runner does, and leaves the file here for whoever asked.
create unlogged table private.source_previews (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  user_id uuid not null default auth.uid(),
  link jsonb,
  -- {problem}, or {name, fingerprint, chunks}. Null until the runner is done.
  outcome jsonb,
  starts integer not null default 0,
  created_at timestamptz not null default now()
);
alter table private.source_previews enable row level security;

create unlogged table private.source_preview_chunks (
  preview_id uuid references private.source_previews on delete cascade,
  number integer,
  base64 text not null,
  primary key (preview_id, number)
);
alter table private.source_preview_chunks enable row level security;

-- `source` is as for save_source. With an id, it has that source's secrets unless it changes the address.
create function public.preview_source(workspace uuid, source jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  stored constant jsonb := (
    select link from private.linked_sources where workspace_id = workspace and id::text = lower(source ->> 'id')
  );
  preview uuid;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation, kept_for => '1 hour') then
    return private.first_answer(mutation);
  end if;
  if stored is null and source ->> 'id' is not null then
    perform private.refuse(409, 'That source has been unlinked.');
  end if;
  insert into private.source_previews (workspace_id, link)
  values (workspace, private.patched_link(coalesce(stored, '{}'), source)) returning id into preview;
  perform private.require_runner('Linked sources');
  delete from private.source_previews where id in (
    select id from private.source_previews where user_id = auth.uid() order by created_at desc offset 3
  );
  perform private.wake_runners();
  return private.answer(mutation, jsonb_build_object('id', preview));
end $$;

-- Answers the outcome, which is {} until there is one, with that chunk of the file as `base64`.
create function public.read_source_preview(preview uuid, chunk integer default 0)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  own private.source_previews;
begin
  select * into own from private.source_previews where id = preview and user_id = auth.uid();
  perform private.require_role(own.workspace_id, 'editor', 'preview');
  if own.outcome is null then
    perform private.require_runner('Linked sources');
    return '{}';
  end if;
  return own.outcome || jsonb_build_object('base64', (
    select base64 from private.source_preview_chunks where preview_id = preview and number = chunk
  ));
end $$;

grant execute on function public.preview_source, public.read_source_preview to authenticated;

create function private.preview_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_agg(id) from private.source_previews where outcome is null group by workspace_id
$$;

-- Answers the link, or null if there is nothing left to do.
create function public.begin_source_preview(lease uuid, preview uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  begun private.source_previews;
begin
  update private.source_previews set
    starts = starts + 1,
    outcome = case when starts >= 2 then '{"problem": "Fetching it was cut short. It may be too large for the runner’s memory."}'::jsonb end
  where id = preview and workspace_id = private.hold_lease(lease) and outcome is null
  returning * into begun;
  return case when begun.outcome is null then begun.link end;
end $$;

-- Takes a chunk, or else the outcome.
create function public.write_source_preview(
  lease uuid, preview uuid, chunk integer default null, base64 text default null, outcome jsonb default null
) returns void language plpgsql security definer set search_path = '' as $$
begin
  update private.source_previews as kept
  set outcome = write_source_preview.outcome, link = case when write_source_preview.outcome is null then link end
  where id = preview and workspace_id = private.hold_lease(lease) and kept.outcome is null;
  if found and chunk is not null then
    insert into private.source_preview_chunks (preview_id, number, base64) values (preview, chunk, write_source_preview.base64)
    on conflict (preview_id, number) do update set base64 = excluded.base64;
  end if;
end $$;

grant execute on function public.begin_source_preview, public.write_source_preview to service_role;

create function private.prune_source_previews() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.source_previews
  where id = (select id from private.source_previews where created_at < now() - interval '15 minutes' limit 1);
  return found;
end $$;
