-- The datasets that each dataset's numbers need besides its own rows: those that it looks up, and
-- those that hold its metrics' targets.
create table private.dataset_sources (
  workspace_id uuid not null,
  dataset_id uuid references private.datasets on delete cascade,
  source_id uuid references private.datasets on delete cascade,
  primary key (dataset_id, source_id)
);
create index dataset_sources_source_id_idx on private.dataset_sources (source_id);
alter table private.dataset_sources enable row level security;

-- Works out a dataset's sources afresh. Call it after changing anything that names one.
create function private.note_sources(dataset private.datasets)
returns void language plpgsql set search_path = '' as $$
declare
  named constant uuid[] := private.looked_up(dataset.columns) || array(
    select (id #>> '{}')::uuid from jsonb_path_query(dataset.metrics, '$[*].target.dataset') as id
  );
begin
  delete from private.dataset_sources where dataset_id = dataset.id and source_id <> all (named);
  insert into private.dataset_sources (workspace_id, dataset_id, source_id)
  select workspace_id, dataset.id, id from private.datasets
  where workspace_id = dataset.workspace_id and id = any (named)
  on conflict do nothing;
end $$;

-- These datasets, their sources, and so on.
create function private.with_sources(datasets uuid[])
returns setof uuid language sql stable set search_path = '' as $$
  with recursive needed (id) as (
    select unnest(datasets)
    union select source_id from private.dataset_sources join needed on needed.id = dataset_id
  )
  select id from needed;
$$;

create function private.follow_lookups()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  if private.looked_up(new.columns) <> private.looked_up(old.columns) then
    -- One at a time in a workspace, or two people could each close half of a cycle.
    perform pg_advisory_xact_lock(hashtextextended('lookups of ' || new.workspace_id, 0));
    perform private.check_lookup_cycle(new.id, new.columns);
    perform private.note_sources(new);
  end if;
  return null;
end $$;

create trigger follow_lookups after insert or update of columns on private.datasets
for each row execute function private.follow_lookups();
