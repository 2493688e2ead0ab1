-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.changed_cells;
drop function private.records_spelled_as;
drop function private.repeated_records;

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- The ids from the record of a batch's first line to that of its last, if they are about as many as
-- its lines. A file that is sent again mostly has the same rows in the same order, and reading that
-- stretch costs a fraction of looking up each key.
create function private.stretch_of(dataset private.datasets, lines text, out first_id bigint, out last_id bigint)
language plpgsql stable set search_path = '' as $$
begin
  select min(record_id), max(record_id) into first_id, last_id
  from unnest(array[split_part(lines collate "C", e'\n', 1), split_part(lines collate "C", e'\n', -1)]) as line
  cross join private.record_with_key(
    dataset.id, dataset.generation, private.key_of(nullif(line, '')::jsonb, dataset.key_columns)
  )
  having max(record_id) - min(record_id) < 2 * (octet_length(lines) - octet_length(replace(lines collate "C", e'\n', '')));
end $$;

-- A batch's lines by what their keys find: the records that they repeat to the letter, patches for
-- the other records, and the lines that find none. The planner knows the size of neither the batch
-- nor the stretch, and must not compare each with each.
create function private.pair_lines(
  dataset private.datasets, import private.imports, lines text,
  out unchanged bigint[], out patches private.record_patch[], out unmatched text[]
) language plpgsql stable set search_path = '' set enable_nestloop = off set enable_mergejoin = off as $$
declare
  brings_key boolean := private.brings_key(import);
  first_id bigint;
  last_id bigint;
begin
  if not brings_key then
    select * into first_id, last_id from private.stretch_of(dataset, lines);
  end if;
  select
    coalesce(array_agg(record_id) filter (where is_same), '{}'),
    coalesce(array_agg((record_id, line, weight)::private.record_patch) filter (where not is_same), '{}'),
    array_agg(line order by place) filter (where record_id is null)
  into unchanged, patches, unmatched
  from (
    select
      place, line, coalesce(near.record_id, far.record_id) as record_id,
      private.weight_of(coalesce(near.cells_json, far.cells_json)) as weight,
      private.without_blanks(line) = coalesce(near.cells_json, far.cells_json) as is_same
    from private.keyed_lines(lines, import.columns, import.key_columns) as incoming (line, place, wanted)
    left join (
      select record_id, key, cells_json from private.records_in(dataset.id, dataset.generation)
      where record_id between first_id and last_id offset 0
    ) as near on near.key = wanted
    left join lateral (
      select * from private.record_with_key(dataset.id, dataset.generation, wanted)
      where near.record_id is null and not brings_key
      union all
      select * from private.staged_with_key(dataset.id, import.generation, wanted) where brings_key
    ) as far on true
    offset 0
  ) as paired;
end $$;

create or replace function private.stage_by_key(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  patches private.record_patch[];
  unchanged bigint[];
  unmatched text[];
  matched bigint[];
begin
  select * into unchanged, patches, unmatched from private.pair_lines(dataset, import, lines);
  matched := unchanged || array(select record_id from unnest(patches));
  perform private.note_matches(import, matched);

  if import.mode = 'append' and matched <> '{}' then
    perform private.refuse(409, format(
      'The dataset already has a row with the key %s. Merge to update it.',
      private.describe_key(line::jsonb, import.key_columns)
    ))
    from unnest(string_to_array(lines, e'\n'), unmatched) as side_by_side (line, new_line)
    where line is distinct from new_line;
  end if;
  -- Among the staged records are those that earlier batches added.
  if private.brings_key(import) and import.last_record_id_before < any (matched) then
    perform private.refuse_repeated_key(import);
  end if;
  -- The first batch that can tell speaks for the file.
  if import.feed_key_id is not null and import.mode in ('merge', 'mirror') and import.changed = 0
    and cardinality(patches) > cardinality(unchanged)
  then
    update private.imports set notice = private.stranger_notice(dataset, to_jsonb(array(
      select line::jsonb || jsonb_build_object('id', record_id) from unnest(patches[:20])
    )), import.key_columns)
    where id = import.id;
  end if;
  perform private.renew_records(dataset, unchanged);
  return private.stage_or_defer(import, patches) || private.stage_new_records(import, array_to_string(unmatched, e'\n'));
end $$;

-- What a record's cells become with a line, once they have lost `cleared`; null if they stay as
-- they are. A replace keeps none of them, and nor does a line that has `every` column. The line's own
-- spelling is kept where it says it all, so that the next file's is known for the same unparsed.
create function private.changed_cells(
  stored_json text, line text, mode private.import_mode, cleared text[], every text[]
) returns table (cells_json text) language sql immutable as $$
  select case
    when mode <> 'rewrite' and merged = stored then null
    when not has_blanks and merged = incoming then line
    else merged::text
  end
  from (
    select stored, incoming, has_blanks, case
      when has_blanks then jsonb_strip_nulls(case when mode = 'replace' then incoming else stored || incoming end)
      when mode = 'replace' or incoming ?& every then incoming
      else stored || incoming
    end
    from (
      select
        case when cleared = '{}' then stored_json::jsonb else stored_json::jsonb - cleared end,
        line::jsonb,
        strpos(line collate "C", 'null') > 0
      -- The offsets have each worked out once.
      offset 0
    ) as parsed (stored, incoming, has_blanks)
    offset 0
  ) as patched (stored, incoming, has_blanks, merged);
$$;

create or replace function private.stage_patches(import private.imports, patches private.record_patch[])
returns bigint[] language plpgsql set search_path = '' as $$
declare
  dataset private.datasets := private.lock_dataset(import.dataset_id);
  is_rekeyed boolean := not private.keeps_key(import);
  cleared text[] := case import.mode
    when 'rewrite' then private.retyped_columns(import.columns_before, import.columns)
    -- Records still hold the cells of deleted columns, and losing those is no change.
    when 'replace' then array(
      select 'c' || generate_series(1, dataset.last_column_number)
      except select id from private.column_list(import.columns)
    )
    else '{}'
  end;
  every text[] := array(
    select 'c' || generate_series(1, dataset.last_column_number)
    except select id from private.column_list(import.columns) where is_computed
  );
  successors private.staged_record[];
  unchanged bigint[];
begin
  with patched as materialized (
    select stored.record_id, key, hand_edits, written_at, cells
    from unnest(patches) as patch
    cross join private.record_with_id(dataset.id, dataset.generation, patch.record_id) as stored
    cross join private.changed_cells(stored.cells_json, line, import.mode, cleared, every) as changed (cells)
  )
  select
    array(
      select (
        record_id,
        case when is_rekeyed then private.key_of(cells::jsonb, import.key_columns) else key end,
        cells, hand_edits,
        -- A change of type makes no row younger.
        case when import.mode = 'rewrite' then written_at else now() end
      )::private.staged_record
      from patched where cells is not null
    ),
    array(select record_id from patched where cells is null)
  into successors, unchanged;
  perform private.renew_records(dataset, unchanged);
  return private.stage_changes(import, successors);
end $$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
