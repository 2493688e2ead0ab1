-- Edits and feeds carry on while an import runs. The outcome is as if the import came first: cells
-- written meanwhile go on top of it, and rows added meanwhile stay. A row that it removes is
-- removed even if it was edited.
create table private.import_overlaps (
  import_id uuid references private.imports on delete cascade,
  record_id bigint,
  patch jsonb not null,
  primary key (import_id, record_id)
);
alter table private.import_overlaps enable row level security;

create function private.note_overlaps(dataset private.datasets, writes private.record_write[])
returns void language sql set search_path = '' as $$
  insert into private.import_overlaps as earlier
  select dataset.import_id, record_id, patch from unnest(writes)
  on conflict (import_id, record_id) do update set patch = earlier.patch || excluded.patch;
$$;

-- Takes back what the import had planned for records that are about to be removed.
create function private.withdraw_from_import(dataset private.datasets, ids bigint[])
returns void language plpgsql set search_path = '' as $$
declare
  claimed bigint[] := array(
    select distinct record_id from private.versions_of(dataset.id, ids) where died > dataset.generation
  );
  successors integer := private.unstage_records(dataset, claimed);
begin
  update private.imports
  set changed = changed - successors, removed = removed - (cardinality(claimed) - successors)
  where id = dataset.import_id and claimed <> '{}';
end $$;

-- Replays the overlaps once `dataset` is at the import's generation, and returns the ids that this
-- touched. Where one now has the key of a row that the import brought, the two become one record.
create function private.settle_overlaps(dataset private.datasets, import private.imports)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  keeps_key boolean := private.keeps_key(import);
  patches jsonb;
  twins bigint[];
  touched bigint[];
begin
  select
    jsonb_agg(
      coalesce(twin.cells_json, '{}')::jsonb || conformed || jsonb_build_object('id', overlap.record_id)
    ),
    array_agg(twin.record_id) filter (where twin.record_id is not null),
    array_agg(overlap.record_id)
  into patches, twins, touched
  from private.import_overlaps as overlap
  cross join private.record_with_id(dataset.id, dataset.generation, overlap.record_id) as survivor
  cross join lateral (
    select case when import.columns = import.columns_before then patch
      else private.conform_cells(patch, import.columns) end
  ) as written (conformed)
  -- Not private.record_with_key: until this is done a key may have two records, and it finds one.
  left join lateral (
    select * from private.record_versions as brought
    where keeps_key and uuid_send(dataset_id) = uuid_send(dataset.id) and born = dataset.generation
      and key = private.key_of(survivor.cells_json::jsonb || conformed, dataset.key_columns) collate "C"
      and not exists (
        select from private.import_overlaps where import_id = import.id and record_id = brought.record_id
      )
    limit 1
  ) as twin on true
  where import_id = import.id;

  delete from private.import_overlaps where import_id = import.id;
  if patches is not null then
    perform private.write_records(dataset, patches, coalesce(twins, '{}'), by_hand => false);
  end if;
  return coalesce(touched || twins, '{}');
end $$;
