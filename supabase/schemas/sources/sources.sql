-- A linked source is a feed that a runner fetches. A dataset has at most one, or one for each part.
create table private.linked_sources (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null,
  dataset_id uuid not null,
  part text,
  -- See links.sql.
  link jsonb not null,
  shown_link jsonb not null,
  mode text not null,
  span_column text,
  -- The reader's options.
  read jsonb not null,
  every_seconds integer not null,
  created_by uuid default auth.uid(),
  created_at timestamptz not null default now(),
  -- Raised by each save, which fences off a pull that is under way.
  version integer not null default 1,
  -- Of the last content that was taken: {fingerprint, header, rows}.
  taken jsonb,
  next_pull_at timestamptz not null default now(),
  -- Set while a pull is under way, and `starts` counts those in a row that never ended.
  started_at timestamptz,
  starts integer not null default 0,
  pulled_at timestamptz,
  failing_since timestamptz,
  failures integer not null default 0,
  problem text,
  -- Whether the problem is in the content, which a person can look at and accept.
  needs_review boolean not null default false,
  foreign key (workspace_id, dataset_id) references private.datasets (workspace_id, id) on delete cascade
);
create unique index linked_sources_dataset_id_part_idx
on private.linked_sources (workspace_id, dataset_id, lower(coalesce(part, '')));

alter table private.linked_sources enable row level security;
create policy "Members see their workspace's sources" on private.linked_sources
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.sources with (security_invoker) as
select
  id, workspace_id, dataset_id, part, shown_link as link, mode, span_column, read, every_seconds,
  next_pull_at, started_at, pulled_at, failing_since, problem, needs_review
from private.linked_sources;

grant select (
  id, workspace_id, dataset_id, part, shown_link, mode, span_column, read, every_seconds,
  next_pull_at, started_at, pulled_at, failing_since, problem, needs_review
) on private.linked_sources to authenticated;
grant select on public.sources to authenticated;

create trigger unlist after delete on private.linked_sources
for each row execute function private.unlist('sources');

-- A linked dataset is late when its source is, unless someone has said otherwise. A pull takes a
-- moment, so nothing is expected more often than every ten minutes.
create function private.expect_pulls(dataset private.datasets, seconds_before integer, seconds integer)
returns void language plpgsql set search_path = '' as $$
begin
  update private.datasets set cadence_seconds = (
    select greatest(max(every_seconds), 600) from private.linked_sources where dataset_id = dataset.id having count(*) > 0
  ) where id = dataset.id and seconds is distinct from seconds_before and case
    when seconds_before is null then cadence_seconds is null else cadence_seconds = greatest(seconds_before, 600)
  end;
  if found then
    perform private.publish_dataset(dataset.id);
  end if;
end $$;

create function private.longest_pull_interval(dataset uuid) returns integer language sql stable set search_path = ''
return (select max(every_seconds) from private.linked_sources where dataset_id = dataset);

create function private.patched_source(dataset private.datasets, source private.linked_sources, patch jsonb)
returns private.linked_sources language plpgsql set search_path = '' as $$
begin
  source.link := private.patched_link(coalesce(source.link, '{}'), patch);
  source.mode := coalesce(patch ->> 'mode', source.mode, case when dataset.key_columns = '{}' then 'replace' else 'mirror' end);
  source.read := coalesce(nullif(patch -> 'read', 'null'), source.read, '{}');
  source.span_column := case when patch ? 'span' then patch ->> 'span' else source.span_column end;
  if jsonb_typeof(patch -> 'every_seconds') <> 'number' or (patch -> 'every_seconds')::numeric not between 1 and 2678400 then
    perform private.refuse(422, '"every_seconds" must be a number, from a second to 31 days.');
  elsif source.mode not in ('append', 'merge', 'mirror', 'replace') then
    perform private.refuse(422, 'The mode must be append, merge, mirror or replace.');
  elsif source.mode in ('merge', 'mirror') and dataset.key_columns = '{}' then
    perform private.refuse(422, format('"%s" has no key to match rows by. Give it one, or append or replace.', dataset.name));
  elsif jsonb_typeof(source.read) <> 'object' or length(source.read::text) > 200000 then
    perform private.refuse(422, 'The reading options must be an object of at most 200 kB.');
  elsif patch ->> 'span' is not null then
    perform private.require_column(dataset, source.span_column, '{date, datetime}', 'to span');
  end if;
  source.every_seconds := coalesce((patch -> 'every_seconds')::integer, source.every_seconds, 3600);
  return source;
end $$;

-- Kept with what a source has taken, to tell whether anyone has changed the rows since.
create function private.footprint(dataset uuid) returns jsonb language sql stable set search_path = ''
return (select jsonb_build_object('footprint', array[generation, row_count]) from private.datasets where id = dataset);

-- With an id, changes the fields that are given. Without, it takes the place of any that the
-- dataset or part has. It is pulled at once. `taken` says that a person has imported that content.
create function public.save_source(dataset uuid, source jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  seconds_before constant integer := private.longest_pull_interval(dataset);
  saved private.linked_sources;
  replaced uuid;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if source ->> 'id' is not null then
    select * into saved from private.linked_sources where dataset_id = dataset and id::text = lower(source ->> 'id');
    if not found then
      perform private.refuse(409, 'That source has been unlinked.');
    end if;
  end if;
  if source ->> 'part' is not null and target.part_column is null then
    perform private.refuse(409, format('"%s" is not made of parts.', target.name));
  elsif source ? 'part' then
    saved.part := private.spelt_part(target.columns, target.part_column, target.parts, source ->> 'part');
  end if;
  saved := private.patched_source(target, saved, source);

  select id into replaced from private.linked_sources
  where dataset_id = dataset and lower(coalesce(part, '')) = lower(coalesce(saved.part, ''));
  saved.id := coalesce(saved.id, replaced, gen_random_uuid());
  delete from private.linked_sources where id = replaced and id <> saved.id;
  insert into private.linked_sources as kept (
    id, workspace_id, dataset_id, part, link, shown_link, mode, span_column, read, every_seconds, taken
  ) values (
    saved.id, target.workspace_id, dataset, saved.part, saved.link, private.shown_link(saved.link), saved.mode,
    saved.span_column, saved.read, saved.every_seconds, nullif(source -> 'taken', 'null') || private.footprint(dataset)
  ) on conflict (id) do update set
    part = excluded.part, link = excluded.link, shown_link = excluded.shown_link, mode = excluded.mode,
    span_column = excluded.span_column, read = excluded.read, every_seconds = excluded.every_seconds,
    -- The same content may give other rows when it is read in another way, but is never appended twice.
    taken = coalesce(excluded.taken, case
      when excluded.mode = 'append' or (excluded.mode, excluded.read) = (kept.mode, kept.read) then kept.taken
      else kept.taken - 'fingerprint'
    end),
    version = kept.version + 1, next_pull_at = now(), started_at = null, starts = 0,
    failing_since = null, failures = 0, problem = null, needs_review = false;

  perform private.expect_pulls(target, seconds_before, private.longest_pull_interval(dataset));
  perform private.wake_runners();
  return private.announce(target.workspace_id, private.entities('sources', saved.id), mutation, jsonb_build_object('id', saved.id));
end $$;

-- Has the dataset's sources, or one of them, pulled now. If the rows have been changed since the last
-- pull, even the same content is taken again. A pull on schedule leaves them, so that an undo lasts.
create function public.run_source(dataset uuid, source uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  asked uuid[];
begin
  with due as (
    update private.linked_sources set next_pull_at = clock_timestamp(), taken = case
      when mode = 'append' or taken -> 'footprint' = private.footprint(dataset) -> 'footprint' and not exists (
        select from private.records_in(dataset, target.generation) where hand_edits is not null
      ) then taken else taken - 'fingerprint'
    end
    where dataset_id = dataset and id = coalesce(source, id) returning id
  )
  select array(table due) into asked;
  if asked = '{}' then
    perform private.refuse(409, format('"%s" has no linked source.', target.name));
  end if;
  perform private.wake_runners();
  return private.announce(
    target.workspace_id, private.entities('sources', variadic asked), result => jsonb_build_object('id', asked[1])
  );
end $$;

-- The rows stay. Safe to repeat.
create function public.delete_source(dataset uuid, source uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  seconds_before constant integer := private.longest_pull_interval(dataset);
begin
  delete from private.linked_sources where id = source and dataset_id = dataset;
  perform private.expect_pulls(target, seconds_before, private.longest_pull_interval(dataset));
  return jsonb_build_object('id', source);
end $$;

grant execute on function public.save_source, public.run_source, public.delete_source to authenticated;
