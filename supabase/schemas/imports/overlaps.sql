-- Edits and feeds carry on while an import runs. The outcome is as if the import came first: cells
-- written meanwhile go on top of it, and rows added meanwhile stay. A row that it removes is
-- removed even if it was edited, unless that would belie a preview.
create table private.import_overlaps (
  import_id uuid,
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
  import private.imports;
  claimed bigint[] := array(
    select distinct record_id from private.versions_of(dataset.id, ids) where died > dataset.generation
  );
begin
  if claimed = '{}' then
    return;
  end if;
  select * into import from private.imports where id = dataset.import_id;
  perform private.add_counts(
    import,
    changed => -count(*) filter (where staged.cells_json <> present.cells_json),
    removed => -count(*) filter (where staged.born is null)
  )
  from unnest(claimed) as id
  cross join private.record_with_id(dataset.id, dataset.generation, id) as present
  left join private.record_with_id(dataset.id, import.generation, id) as staged on true;
  perform private.unstage_records(dataset, claimed);
end $$;

-- Puts some records' overlaps on top of what the import has staged, and returns the ids that this
-- touched. Where one now has the key of a row that the import brought, its twin, the two become one.
create function private.replay_overlaps(import private.imports, ids bigint[])
returns bigint[] language plpgsql set search_path = '' as $$
declare
  keeps_key boolean := private.keeps_key(import);
  retyped jsonb := private.columns_retyped_by(import);
  retyped_ids text[] := array(select id from private.column_list(retyped));
  successors private.staged_record[];
  twins bigint[];
  older_twins bigint;
begin
  select
    array_agg((
      id, new_key, merged, coalesce(present.hand_edits, survivor.hand_edits), present.written_at
    )::private.staged_record),
    array_agg(twin.record_id) filter (where twin.record_id is not null),
    count(*) filter (where twin.is_older)
  into successors, twins, older_twins
  from unnest(ids) as id
  cross join lateral (
    select case when patch ?| retyped_ids then patch - retyped_ids || private.conform_cells(patch, retyped) else patch end
    from private.import_overlaps where import_id = import.id and record_id = id offset 0
  ) as written (patch)
  cross join private.record_with_id(import.dataset_id, import.generation - 1, id) as present
  cross join private.record_with_id(import.dataset_id, import.generation, id) as survivor
  cross join lateral (select survivor.cells_json::jsonb offset 0) as parsed (cells)
  cross join lateral (select private.key_of(cells || patch, import.key_columns) offset 0) as keyed (new_key)
  left join lateral (
    select brought.record_id, brought.cells_json, older.born is not null as is_older
    from private.staged_with_key(import.dataset_id, import.generation, new_key) as brought
    left join private.record_with_id(import.dataset_id, import.generation - 1, brought.record_id) as older on true
    -- Two records that only a new key makes alike are a repeat, which is refused.
    where (keeps_key or older.born is null) and not exists (
      select from private.import_overlaps where import_id = import.id and record_id = brought.record_id
    )
  ) as twin on true
  cross join lateral jsonb_strip_nulls(cells || coalesce(twin.cells_json, '{}')::jsonb || patch) as merged
  where twin.record_id is not null or (merged, new_key) is distinct from (cells, survivor.key);

  twins := coalesce(twins, '{}');
  perform private.add_counts(import, older_twins - cardinality(twins), -older_twins, older_twins);
  return private.stage_versions(import, coalesce(successors, '{}'), twins);
end $$;

-- Replays a step's worth of the overlaps, and returns whether that was all of them.
create function private.settle_overlaps(import private.imports)
returns boolean language plpgsql set search_path = '' as $$
declare
  extra integer := private.conversion_weight(private.columns_retyped_by(import));
  ids bigint[];
  removed bigint[];
begin
  select (array_agg(record_id))[:private.step_length(array_agg(weight))] into ids
  from (
    -- Each is read in both generations.
    select overlap.record_id, 2 * private.weight_of(cells_json) + extra
    from private.import_overlaps as overlap
    left join private.record_with_id(import.dataset_id, import.generation - 1, overlap.record_id) on true
    where import_id = import.id order by overlap.record_id limit private.step_rows()
  ) as waiting (record_id, weight);
  if ids is null then
    return true;
  end if;

  removed := array(
    select id from unnest(ids) as id
    where not exists (select from private.record_with_id(import.dataset_id, import.generation, id))
  );
  perform private.check_nothing_unseen(import, removed);
  perform private.add_step(import, private.replay_overlaps(import, ids), 'overlaps');
  delete from private.import_overlaps where import_id = import.id and record_id <= ids[cardinality(ids)];
  return not exists (select from private.import_overlaps where import_id = import.id);
end $$;
