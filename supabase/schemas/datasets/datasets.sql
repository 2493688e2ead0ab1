create table private.datasets (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  name text not null,
  columns jsonb not null default '[]',
  key_columns text[] not null default '{}',
  -- How often data is expected; boards say so when it is late.
  cadence_seconds integer check (cadence_seconds > 0),
  -- Retention: the newest rows and those of the last days, both by a column or by when written.
  keep_rows integer check (keep_rows > 0),
  keep_days integer check (keep_days > 0),
  keep_days_column text,
  row_count integer not null default 0,
  -- Unlisted until its first import commits, so that a cancelled one leaves nothing behind.
  is_draft boolean not null default false,
  -- How many imports have committed; see private.record_versions.
  generation integer not null default 0,
  -- The import that holds the next generation, running or waiting to be cleared away.
  import_id uuid,
  last_column_number integer not null default 0,
  last_record_id bigint not null default 0,
  created_at timestamptz not null default now(),
  -- When anyone or anything last wrote to its rows, changed or not.
  updated_at timestamptz not null default now(),
  -- When a feed's request was last turned down.
  refused_at timestamptz,
  -- When the workspace's stream last heard of it. This and `updated_at` are compared, so they take
  -- the clock's time: a transaction's own is from before its wait for the lock.
  listed_at timestamptz not null default now(),
  -- When a script or a further file last brought data. Null while the dataset is kept by hand, and
  -- only then do edits count towards its cadence.
  delivered_at timestamptz,
  -- False from a change of retention until every record has its private.date_of.
  is_ranked boolean not null default true,
  -- See private.former_names.
  former_names jsonb not null default '[]',
  -- See parts/parts.sql.
  part_column text,
  parts jsonb not null default '{}',
  -- See metrics/metrics.sql.
  metrics jsonb not null default '[]',
  -- Equal to `updated_at` while its rows are as a restore left them, which is no news to alerts.
  restored_at timestamptz,
  -- See notes.sql.
  notes jsonb not null default '[]',
  unique (workspace_id, id)
);

alter table private.datasets enable row level security;
create policy "A stream's readers see its dataset" on private.datasets
for select to authenticated using (exists (select from private.streams where streams.id = datasets.id));

create view public.datasets with (security_invoker) as
select
  id, datasets.workspace_id, name, columns, key_columns, cadence_seconds,
  keep_rows, keep_days, keep_days_column, row_count, generation,
  created_at, updated_at, refused_at, seq, topic, delivered_at, former_names, part_column, parts, metrics,
  restored_at, notes
from private.datasets
join private.streams using (id)
where not is_draft;

grant select on private.datasets, public.datasets to authenticated;

-- Every write to a dataset holds this lock, and takes it before any stream's.
create function private.lock_dataset(id uuid)
returns private.datasets language sql volatile set search_path = '' as $$
  select * from private.datasets where datasets.id = lock_dataset.id for no key update;
$$;

create function private.edit_dataset(id uuid)
returns private.datasets language plpgsql set search_path = '' as $$
declare
  dataset private.datasets := private.lock_dataset(id);
begin
  perform private.require_role(dataset.workspace_id, 'editor', 'dataset');
  return dataset;
end $$;

-- Tells the workspace's list of datasets.
create function private.list_dataset(dataset uuid)
returns void language plpgsql set search_path = '' as $$
declare
  workspace uuid;
begin
  update private.datasets set listed_at = clock_timestamp() where id = dataset
  returning workspace_id into workspace;
  perform private.announce(workspace, private.entities('datasets', dataset));
end $$;

-- A busy feed would double its messages by telling the list each time; maintain() tells it the last.
-- The list marks a dataset as late too, so it is never behind by more than the cadence forgives.
create function private.is_due_for_listing(before private.datasets, after private.datasets)
returns boolean language sql stable set search_path = '' as $$
  select after.row_count <> before.row_count and before.listed_at < now() - interval '2 seconds'
    or before.listed_at < now() - make_interval(secs => before.cadence_seconds / 10.0);
$$;

-- Publishes the dataset's description, with whatever happened to its rows.
create function private.publish_dataset(dataset uuid, change jsonb default '{}', mutation uuid default null)
returns jsonb language plpgsql set search_path = '' as $$
declare
  description jsonb := (select to_jsonb(datasets) from public.datasets where id = dataset);
  seq bigint := private.publish(dataset, change || jsonb_build_object('dataset', description), mutation);
begin
  perform private.list_dataset(dataset);
  return jsonb_build_object('seq', seq);
end $$;

-- Gives new columns their ids, without yet making them the dataset's.
create function private.plan_columns(dataset private.datasets, changes jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  plan record := private.change_column_list(dataset.columns, dataset.last_column_number, changes);
begin
  perform private.check_lookups(dataset.workspace_id, dataset.columns, plan.columns);
  update private.datasets set last_column_number = plan.last_number where id = dataset.id;
  return plan.columns;
end $$;

-- Sorts after nearly every older id, random ones too. A new dataset's records then go at the end of
-- each index, which spares a search for each and a quarter of a first load's time on PGlite.
create function private.new_dataset_id() returns uuid language sql volatile set search_path = ''
return (
  'fff' || lpad(to_hex(floor(extract(epoch from clock_timestamp()) * 10)::bigint), 9, '0')
    || right(replace(gen_random_uuid()::text, '-', ''), 20)
)::uuid;

create function public.create_dataset(
  workspace uuid,
  name text,
  columns jsonb default '[]',
  key_columns text[] default '{}',
  draft boolean default false,
  mutation uuid default null
) returns uuid language plpgsql security definer set search_path = '' as $$
declare
  dataset uuid := private.new_dataset_id();
  plan record;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation) ->> 'id';
  end if;

  plan := private.change_column_list('[]', 0, coalesce(columns, '[]'));
  perform private.check_lookups(workspace, '[]', plan.columns);
  insert into private.streams (id, workspace_id) values (dataset, workspace);
  insert into private.datasets (id, workspace_id, name, columns, last_column_number, key_columns, is_draft)
  values (
    dataset, workspace, private.checked_name(name, 'dataset'), plan.columns, plan.last_number,
    private.key_column_ids(plan.columns, key_columns), draft
  );
  if not draft then
    perform private.list_dataset(dataset);
  end if;
  return private.answer(mutation, jsonb_build_object('id', dataset)) ->> 'id';
end $$;

-- `patch` may hold "name" and "cadence_seconds" (null for none).
create function public.update_dataset(dataset uuid, patch jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  patched private.datasets := jsonb_populate_record(private.edit_dataset(dataset), patch);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if patched.cadence_seconds <= 0 then
    perform private.refuse(422, 'The expected time between updates must be at least a second.');
  end if;
  update private.datasets
  set name = private.checked_name(patched.name, 'dataset'), cadence_seconds = patched.cadence_seconds
  where id = dataset;
  return private.answer(mutation, private.publish_dataset(dataset, '{}', mutation));
end $$;

-- Adds, renames, formats and removes columns. Changing a stored column's type is an import.
create function private.change_columns(dataset private.datasets, changes jsonb, mutation uuid default null)
returns jsonb language plpgsql set search_path = '' as $$
declare
  planned jsonb := private.plan_columns(dataset, changes);
begin
  perform private.refuse_while_importing(dataset);
  if private.retyped_columns(dataset.columns, planned) <> '{}' then
    perform private.refuse(409, 'A column of that name exists with another type.');
  end if;
  perform private.check_part_column_stays(dataset, planned);
  if not array(select id from private.column_list(planned)) @> dataset.key_columns then
    perform private.refuse(409, 'That column is part of the key. Change the key first.');
  end if;
  update private.datasets set columns = planned, former_names = private.former_names(dataset, planned)
  where id = dataset.id;
  return private.publish_dataset(dataset.id, '{}', mutation) || jsonb_build_object('columns', planned);
end $$;

create function public.change_columns(dataset uuid, changes jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  return private.answer(mutation, private.change_columns(target, changes, mutation));
end $$;

create function private.drop_dataset(dataset private.datasets)
returns void language plpgsql set search_path = '' as $$
begin
  delete from private.datasets where id = dataset.id;
  delete from private.streams where id = dataset.id;
  perform private.announce(dataset.workspace_id, private.entities('datasets', dataset.id));
end $$;

create function public.delete_dataset(dataset uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.drop_dataset(private.edit_dataset(dataset));
  return private.answer(mutation, '{}');
end $$;

grant execute
on function public.create_dataset, public.update_dataset, public.change_columns, public.delete_dataset
to authenticated;
