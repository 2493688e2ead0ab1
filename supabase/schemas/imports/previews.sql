-- An import that someone has previewed does no more than they were shown, or is refused with 412.
-- `shown` says what the preview rested on:
--   updated_at, generation, columns, key_columns   the dataset's, from before its rows were read
--   part_column                                    the same, if given
--   last_id                                        the greatest id among those rows
--   counts                                         {added, changed, removed}, if they are promised
-- Any write at all would be too strict a test: a dataset with a busy feed could take no file.

create function private.refuse_unseen(dataset uuid) returns void language sql set search_path = '' as $$
  select private.refuse(412, format(
    '"%s" has changed since the preview. Check what would happen now, and confirm again.', name
  ))
  from private.datasets where id = dataset;
$$;

-- Checks what can be checked at the start, and returns what is left to check.
create function private.checked_preview(dataset private.datasets, import private.imports)
returns jsonb language plpgsql set search_path = '' as $$
declare
  shown jsonb := import.shown;
begin
  if shown is null then
    return null;
  end if;
  if not shown ?& '{updated_at, generation, columns, key_columns, last_id}' then
    perform private.refuse(400, 'A preview must give updated_at, generation, columns, key_columns and last_id.');
  end if;
  -- Contributors who import at once may each bring the same key.
  if shown -> 'columns' <> dataset.columns
    or dataset.key_columns <> import.key_columns and shown -> 'key_columns' <> to_jsonb(dataset.key_columns)
    or shown ? 'part_column' and shown ->> 'part_column' is distinct from dataset.part_column
  then
    perform private.refuse_unseen(dataset.id);
  end if;
  return jsonb_strip_nulls(jsonb_build_object(
    'updated_at', (shown ->> 'updated_at')::timestamptz,
    'generation', (shown ->> 'generation')::integer,
    'last_id', (shown ->> 'last_id')::bigint,
    -- With no write since, the counts were made from these very rows.
    'counts', case when dataset.updated_at > (shown ->> 'updated_at')::timestamptz then shown -> 'counts' end
  ));
end $$;

-- Rows that were added since the preview stay, as if they had come while the import ran. Returns
-- the last id that the import may take as its own to remove.
create function private.spare_unseen_records(dataset private.datasets, import private.imports)
returns bigint language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  last_seen bigint := least((import.shown ->> 'last_id')::bigint, dataset.last_record_id);
begin
  -- Another import's rows, or more than a step's worth, call for a new preview instead.
  if (import.shown ->> 'generation')::integer is distinct from dataset.generation
    or private.stretch_end(dataset.id, array[dataset.generation], last_seen) is not null
  then
    return dataset.last_record_id;
  end if;
  insert into private.import_overlaps (import_id, record_id, patch)
  select import.id, record_id, cells_json::jsonb
  from private.records_in(dataset.id, dataset.generation) where record_id > last_seen;
  return last_seen;
end $$;

-- The columns in which a version holds what someone typed, and its successor, if it has one, does not.
create function private.typed_cells_lost(cells jsonb, hand_edits jsonb, successor jsonb)
returns text[] language sql immutable set search_path = ''
return array(
  select key from jsonb_each(hand_edits)
  where value = coalesce(cells -> key, 'null') and value <> coalesce(successor -> key, 'null')
);

-- Refuses if, among some records that it has staged, an import takes away what was typed or
-- imported after its preview.
create function private.check_nothing_unseen(import private.imports, ids bigint[])
returns void language plpgsql set search_path = '' as $$
declare
  shown_at timestamptz := import.shown ->> 'updated_at';
  shown_generation integer := import.shown ->> 'generation';
begin
  if not exists (select from private.datasets where id = import.dataset_id and updated_at > shown_at) then
    return;
  end if;
  perform private.refuse_unseen(import.dataset_id)
  from unnest(ids) as id
  cross join private.record_with_id(import.dataset_id, import.generation - 1, id) as present
  left join private.record_with_id(import.dataset_id, import.generation, id) as staged on true
  where case
    -- Another import may have given it no more than a key.
    when present.born > shown_generation and present.cells_json is distinct from (
      select cells_json from private.record_with_id(import.dataset_id, shown_generation, id)
    ) then true
    when present.hand_edits is null or present.written_at <= shown_at then false
    when staged.born is null then true
    -- What was typed while the import ran goes back on top of it.
    else not coalesce((
      select patch from private.import_overlaps where import_id = import.id and record_id = id
    ), '{}') ?& private.typed_cells_lost(present.cells_json::jsonb, present.hand_edits, staged.cells_json::jsonb)
  end;
end $$;

-- Call it once all is staged, and before the overlaps go: each of those may count as a change.
create function private.check_counts_shown(import private.imports)
returns void language plpgsql set search_path = '' as $$
declare
  promised private.imports := jsonb_populate_record(null::private.imports, import.shown -> 'counts');
begin
  if import.shown ? 'counts' then
    perform private.refuse_unseen(import.dataset_id)
    where import.added > promised.added or import.removed > promised.removed
      or import.changed > promised.changed + (select count(*) from private.import_overlaps where import_id = import.id);
    update private.imports set shown = shown - 'counts' where id = import.id;
  end if;
end $$;
