-- An import writes a dataset's next generation in bounded steps: begin, any number of batches,
-- then finish until it has committed. This file holds its lease; one import runs at a time.

create type private.import_mode as enum (
  'append', 'merge', 'mirror', 'replace',
  -- Changes the key or a column's type. Its batches patch records by id.
  'rewrite',
  -- Returns to a past generation. It has no batches.
  'restore'
);

create table private.imports (
  id uuid primary key,
  workspace_id uuid not null,
  dataset_id uuid not null,
  mode private.import_mode not null,
  status text not null default 'running'
    check (status in ('running', 'committed', 'cancelled', 'interrupted')),
  -- For the history: a file's name, or what was done.
  source text not null,
  -- How the file was read, to offer again next time.
  settings jsonb,
  actor_id uuid references private.profiles on delete set null,
  actor_name text not null,
  -- Set instead of the actor when a script imports.
  feed_key_id uuid,
  -- Null once it has committed without changing anything, and so has made none.
  generation integer,
  restores_generation integer,
  columns jsonb not null,
  key_columns text[] not null,
  columns_before jsonb not null,
  key_columns_before text[] not null,
  -- Records with greater ids were added after the import began.
  last_record_id_before bigint not null,
  -- How far finishing has walked the older records; null once it is through.
  swept_to bigint default 0,
  added integer not null default 0,
  changed integer not null default 0,
  removed integer not null default 0,
  row_count integer,
  started_at timestamptz not null default now(),
  lease_ends_at timestamptz not null default now() + interval '45 seconds',
  ended_at timestamptz,
  -- How far beginning has walked the older records, for a new key or parts; null once it is through.
  keyed_to bigint,
  -- What its preview rested on; see previews.sql.
  shown jsonb,
  -- The generation before it, which is `expired` until its versions have been removed.
  restore_point text check (restore_point in ('kept', 'expired')),
  -- See parts/imports.sql. `parts` is null if it reaches the whole dataset.
  part_column text,
  part_column_before text,
  part text,
  parts text[],
  span_column text,
  span_first text collate "C",
  span_last text collate "C",
  -- While it runs, the parts that it found or will restore; afterwards, the dataset's just before it.
  known_parts jsonb not null default '{}',
  -- What a feed is told with the counts.
  notice text,
  foreign key (workspace_id, dataset_id) references private.datasets (workspace_id, id) on delete cascade
);
create index imports_workspace_id_dataset_id_started_at_idx
on private.imports (workspace_id, dataset_id, started_at);

-- The records that each step touched, by which it can be undone. A batch is the step of its own
-- number, which makes it safe to repeat; the other steps count down from -1.
create table private.import_steps (
  import_id uuid references private.imports on delete cascade,
  number integer,
  record_ids bigint[] not null,
  -- Only `rows` are in the import's counts, and clients do not hold `keys`.
  kind text not null default 'rows' check (kind in ('rows', 'keys', 'overlaps')),
  primary key (import_id, number)
);
-- Compressing these would take a tenth of a batch's time, for rows that go at the commit.
alter table private.import_steps alter record_ids set storage external;

alter table private.import_steps enable row level security;
alter table private.imports enable row level security;
create policy "Members see their workspace's imports" on private.imports
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.imports with (security_invoker) as
select
  id, workspace_id, dataset_id, mode::text, status, source, settings, actor_id, actor_name, generation,
  added, changed, removed, row_count, started_at, ended_at,
  restore_point is not distinct from 'kept' as is_restorable, feed_key_id is not null as is_from_feed,
  parts, span_column, span_first, span_last
from private.imports;

grant select on private.imports, public.imports to authenticated;

create function private.list_import(import private.imports)
returns jsonb language sql volatile set search_path = '' as $$
  select private.announce(import.workspace_id, private.entities('imports', import.id));
$$;

-- A trigger, because imports also go with their dataset.
create function private.unlist_import()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.list_import(old);
  return null;
end $$;

create trigger unlist_import after delete on private.imports
for each row execute function private.unlist_import();

create function private.stop_import(import_id uuid, outcome text)
returns void language plpgsql set search_path = '' as $$
declare
  import private.imports;
begin
  update private.imports set status = outcome, ended_at = now()
  where id = import_id and status = 'running'
  returning * into import;
  if found then
    perform private.list_import(import);
  end if;
end $$;

-- Whether an import holds the dataset. One whose lease has run out is stopped here.
create function private.is_importing(dataset private.datasets)
returns boolean language plpgsql set search_path = '' as $$
begin
  perform private.stop_import(id, 'interrupted')
  from private.imports where id = dataset.import_id and lease_ends_at < now();
  return exists (select from private.imports where id = dataset.import_id and status = 'running');
end $$;

create function private.refuse_while_importing(dataset private.datasets)
returns void language plpgsql set search_path = '' as $$
begin
  if private.is_importing(dataset) then
    perform private.refuse(409, format(
      'An import into "%s" is running. Change its columns once that has finished.', dataset.name
    ));
  end if;
end $$;

-- Removes the versions that an import has written of some records.
create function private.unstage_records(dataset private.datasets, ids bigint[])
returns void language plpgsql set search_path = '' as $$
begin
  delete from private.record_versions where ctid = any (array(
    select address from private.versions_of(dataset.id, ids) where born > dataset.generation
  ));
end $$;

-- Undoes one step of the stopped import that holds the dataset. Returns whether the dataset is free.
create function private.clear_stopped_import(dataset private.datasets)
returns boolean language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  touched bigint[];
begin
  delete from private.import_steps
  where import_id = dataset.import_id
    and number = (select min(number) from private.import_steps where import_id = dataset.import_id)
  returning record_ids into touched;

  perform private.unstage_records(dataset, touched);
  update private.record_versions set died = null where ctid = any (array(
    select address from private.versions_of(dataset.id, touched) where died > dataset.generation
  ));

  if exists (select from private.import_steps where import_id = dataset.import_id) then
    return false;
  end if;
  update private.datasets set import_id = null where id = dataset.id;
  return true;
end $$;

-- Whether the keys stored with the present records still mean the same in the import.
create function private.keeps_key(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.key_columns = import.key_columns_before
    and not import.key_columns && private.retyped_columns(import.columns_before, import.columns);
$$;

-- Whether the present records must first be given its key, to be matched by it or to stay under it.
create function private.brings_key(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select (import.mode in ('merge', 'mirror') or private.is_confined(import)) and not private.keeps_key(import);
$$;

create function private.check_import_plan(import private.imports, dataset private.datasets)
returns void language plpgsql set search_path = '' as $$
begin
  if not array(select id from private.column_list(import.columns)) @> import.key_columns then
    perform private.refuse(409, 'A column of the key cannot be removed. Change the key first.');
  end if;
  if import.mode in ('merge', 'mirror') and import.key_columns = '{}' then
    perform private.refuse(422, format(
      '"%s" has no key to match rows by. Give it one, or append or replace.', dataset.name
    ));
  end if;
  if private.is_confined(import) and dataset.row_count > 0
    and private.retyped_columns(import.columns_before, import.columns) <> '{}'
  then
    perform private.refuse(409, format(
      'A column''s type differs from that of "%s", whose other rows would stay. Change it there first.', dataset.name
    ));
  end if;
  if import.mode in ('append', 'merge', 'mirror') and dataset.row_count > 0 and (
    import.mode = 'append' and not private.keeps_key(import) and not private.brings_key(import)
    or private.retyped_columns(import.columns_before, import.columns) <> '{}'
  ) then
    perform private.refuse(409, format(
      'The key or a column''s type differs from that of "%s". Change it there first, or replace the data.',
      dataset.name
    ));
  end if;
end $$;

create function private.open_import(dataset private.datasets, import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
begin
  insert into private.imports (
    id, workspace_id, dataset_id, mode, source, settings, actor_id, actor_name, feed_key_id, generation,
    restores_generation, columns, key_columns, columns_before, key_columns_before, last_record_id_before, shown,
    part_column, part_column_before, part, parts, span_column, known_parts
  ) values (
    import.id, dataset.workspace_id, dataset.id, import.mode, left(import.source, 300), import.settings,
    import.actor_id, import.actor_name, import.feed_key_id, dataset.generation + 1,
    import.restores_generation, import.columns, import.key_columns,
    dataset.columns, dataset.key_columns, dataset.last_record_id, private.checked_preview(dataset, import),
    import.part_column, dataset.part_column, import.part, import.parts, import.span_column,
    coalesce(import.known_parts, '{}')
  ) returning * into import;
  perform private.check_import_plan(import, dataset);

  update private.imports set
    last_record_id_before = private.spare_unseen_records(dataset, import),
    keyed_to = case when private.brings_key(import) or private.divides(import) then 0 end
  where id = import.id
  returning * into import;
  update private.datasets set import_id = import.id where id = dataset.id;
  perform private.list_import(import);
  return import;
end $$;

-- Starts an import, given its id, mode, source, actor, columns and key. Answers {status: "running",
-- columns}, or "waiting" (for another import), "clearing" (a stopped one) or "keying" (the present
-- records), and then the caller asks again. The caller holds the dataset's lock.
create function private.begin_import(dataset private.datasets, import private.imports)
returns jsonb language plpgsql set search_path = '' as $$
begin
  if exists (select from private.imports where id = import.id and dataset_id = dataset.id) then
    import := private.resume_import(dataset, import.id);
  elsif private.is_importing(dataset) then
    return '{"status": "waiting"}';
  elsif dataset.import_id is not null and not private.clear_stopped_import(dataset) then
    return '{"status": "clearing"}';
  else
    import := private.open_import(dataset, import);
  end if;

  if import.keyed_to is not null then
    import := private.prepare_records(import);
  end if;
  return case
    when import.keyed_to is null then jsonb_build_object('status', 'running', 'columns', import.columns)
    else '{"status": "keying"}'
  end;
end $$;

-- Renews the lease of an import that is running, or returns one that has committed.
create function private.resume_import(dataset private.datasets, import_id uuid)
returns private.imports language plpgsql set search_path = '' as $$
declare
  import private.imports;
begin
  update private.imports set lease_ends_at = now() + interval '45 seconds'
  where id = resume_import.import_id and dataset_id = dataset.id
  returning * into import;
  if not found then
    perform private.refuse(404, 'There is no such import.');
  elsif import.status in ('cancelled', 'interrupted') then
    perform private.refuse(409, format(
      'This import was %s, and nothing of it was stored. Start it again.', import.status
    ));
  end if;
  return import;
end $$;
