-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.changed_cells;

-- By hand: changes to existing tables and enums.
-- An import may be running.
create temporary table matched_words as
select import_id, record_id >> 6 as word, bit_or(1::bigint << (record_id & 63)::integer) as bits
from private.import_matches where import_id in (select private.running_imports()) group by 1, 2;
truncate private.import_matches;
alter table private.import_matches rename record_id to word;
alter table private.import_matches add bits bigint not null;
insert into private.import_matches (import_id, word, bits) select import_id, word, bits from matched_words;
drop table matched_words;
-- End of the part by hand.

-- What a sender must know to read its data.
create or replace function private.feed_target(dataset private.datasets, part text)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_build_object(
    'name', dataset.name,
    'columns', jsonb_path_query_array(dataset.columns, '$[*] ? (!exists(@.formula) && !exists(@.lookup))'),
    'former_names', dataset.former_names,
    'key_columns', dataset.key_columns,
    'part_column', dataset.part_column,
    'part', part,
    'is_empty', dataset.row_count = 0,
    'has_row_limit', dataset.keep_rows is not null,
    'time_zone', time_zone
  )
  from private.workspaces where id = dataset.workspace_id
$$;

-- For each line, the record that it repeats to the letter, or 0. A file that is sent again mostly has
-- the same rows in the same order, and reading those between its first and last costs a fraction of
-- looking up each key. Null if the lines do not lie together like that.
create function private.repeated_records(dataset private.datasets, lines text)
returns bigint[] language plpgsql stable set search_path = '' as $$
declare
  first_id bigint;
  last_id bigint;
begin
  select min(record_id), max(record_id) into first_id, last_id
  from unnest(array[split_part(lines collate "C", e'\n', 1), split_part(lines collate "C", e'\n', -1)]) as line
  cross join private.record_with_key(
    dataset.id, dataset.generation, private.key_of(nullif(line, '')::jsonb, dataset.key_columns)
  );
  return case when last_id - first_id between 1 and 2 * (select count(*) from private.numbered_lines(lines)) then
    private.records_spelled_as(dataset, lines, first_id, last_id)
  end;
end $$;

-- Neither side's size is known to the planner, which must not compare each with each.
create function private.records_spelled_as(dataset private.datasets, lines text, first_id bigint, last_id bigint)
returns bigint[] language sql stable set search_path = '' set enable_nestloop = off as $$
  select array(
    select distinct on (place) coalesce(record_id, 0)
    from (select private.without_blanks(line), place from private.numbered_lines(lines) offset 0) as incoming (line, place)
    left join (
      select record_id, cells_json from private.records_in(dataset.id, dataset.generation)
      where record_id between first_id and last_id and key is not null and octet_length(cells_json) < 2000
    ) as stored on cells_json collate "C" = line
    order by place
  );
$$;

create or replace function private.stage_by_key(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  brings_key boolean := private.brings_key(import);
  repeated bigint[] := case when not brings_key and import.mode <> 'append' then private.repeated_records(dataset, lines) end;
  patches private.record_patch[];
  unchanged bigint[];
  matched bigint[];
  unmatched text;
  first_match jsonb;
begin
  with paired as materialized (
    select
      place, line, record_id, private.weight_of(cells_json) as weight,
      case when record_id is not null then private.without_blanks(line) = cells_json end as is_same
    from private.keyed_lines(lines, import.columns, import.key_columns) as incoming (line, place, wanted)
    left join lateral (
      select * from private.record_with_key(dataset.id, dataset.generation, wanted) where not brings_key
      union all
      select * from private.staged_with_key(dataset.id, import.generation, wanted) where brings_key
    ) as stored on true
    where coalesce(repeated[place], 0) = 0
  )
  select
    array(select (record_id, line, weight)::private.record_patch from paired where not is_same),
    array(select record_id from paired where is_same),
    (select string_agg(line, e'\n' order by place) from paired where record_id is null),
    (select line::jsonb from paired where record_id is not null order by place limit 1),
    array(select record_id from paired where record_id is not null)
  into patches, unchanged, unmatched, first_match, matched;
  repeated := array_remove(repeated, 0);
  unchanged := unchanged || repeated;
  perform private.note_matches(import, matched || repeated);

  if import.mode = 'append' and first_match is not null then
    perform private.refuse(409, format(
      'The dataset already has a row with the key %s. Merge to update it.',
      private.describe_key(first_match, import.key_columns)
    ));
  end if;
  -- Among the staged records are those that earlier batches added.
  if brings_key and import.last_record_id_before < any (matched) then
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
  return private.stage_or_defer(import, patches) || private.stage_new_records(import, unmatched);
end $$;

-- A rewrite's rows carry the converted cells of the records that they name.
create or replace function private.stage_by_id(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  patches private.record_patch[] := array(
    select (record_id, patch - 'id', private.weight_of(cells_json))::private.record_patch
    from jsonb_array_elements(private.row_list(lines)) as patch
    cross join private.record_with_id(dataset.id, dataset.generation, (patch ->> 'id')::bigint)
  );
begin
  perform private.note_matches(import, array(select record_id from unnest(patches)));
  return private.stage_or_defer(import, patches);
end $$;

create function private.bit_of(record_id bigint) returns bigint language sql immutable
return 1::bigint << (record_id & 63)::integer;

-- Refuses a record that has been matched before.
create function private.note_matches(import private.imports, ids bigint[])
returns void language plpgsql set search_path = '' as $$
declare
  repeats boolean;
begin
  with words as materialized (
    select id >> 6 as word, bit_or(private.bit_of(id)) as bits from unnest(ids) as id group by 1
  ), noted as (
    insert into private.import_matches as known (import_id, word, bits) select import.id, word, bits from words
    on conflict (import_id, word) do update set bits = known.bits | excluded.bits where known.bits & excluded.bits = 0
    returning word
  )
  select sum(bit_count(bits::bit(64))) < cardinality(ids) or count(*) > (select count(*) from noted)
  into repeats from words;
  if repeats then
    perform private.refuse_repeated_key(import);
  end if;
end $$;

-- The ids in a range that have been matched, and a few on either side.
create function private.matches_between(import_id uuid, first bigint, last bigint)
returns setof bigint language sql stable as $$
  select word * 64 + place from private.import_matches, generate_series(0, 63) as place
  where import_matches.import_id = matches_between.import_id and word between first >> 6 and last >> 6
    and bits & private.bit_of(place) <> 0;
$$;

-- How far a sweep may skip from where it stands, because every id up to there has been matched.
create function private.matched_through(import private.imports)
returns bigint language sql stable set search_path = '' as $$
  select greatest(import.swept_to, (
    select (word + (bits = -1)::integer) * 64 - 1
    from (
      select word, bits, lead(word) over (order by word) as next_word from private.import_matches
      where import_id = import.id and word >= (import.swept_to + 1) >> 6
    ) as ahead
    where (bits <> -1 or next_word is distinct from word + 1) and exists (
      select from private.import_matches where import_id = import.id and word = (import.swept_to + 1) >> 6
    )
    order by word limit 1
  ));
$$;

-- What a record's cells become with a line, once they have lost `cleared`; null if they stay as
-- they are. A replace keeps none of them. The line's own spelling is kept where it says it all, so
-- that the next file's line is known for the same without being parsed.
create function private.changed_cells(stored_json text, line text, mode private.import_mode, cleared text[])
returns table (cells_json text) language sql immutable as $$
  select case
    when mode <> 'rewrite' and merged = stored then null
    when not has_blanks and merged = incoming then line
    else merged::text
  end
  from (
    select stored, incoming, has_blanks, case
      when has_blanks then jsonb_strip_nulls(case when mode = 'replace' then incoming else stored || incoming end)
      when mode = 'replace' then incoming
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
  successors private.staged_record[];
  unchanged bigint[];
begin
  with patched as materialized (
    select stored.record_id, key, hand_edits, written_at, cells
    from unnest(patches) as patch
    cross join private.record_with_id(dataset.id, dataset.generation, patch.record_id) as stored
    cross join private.changed_cells(stored.cells_json, line, import.mode, cleared) as changed (cells)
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

create or replace function private.unmatched_records(import private.imports, up_to bigint)
returns setof private.record_versions language sql stable as $$
  select * from private.records_in(import.dataset_id, import.generation - 1)
  where record_id > import.swept_to and record_id <= up_to and record_id not in (
    select private.matches_between(import.id, import.swept_to, up_to)
  );
$$;

-- Does the next stretch of what is left after the batches.
create or replace function private.sweep(import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  up_to bigint;
begin
  import.swept_to := least(import.last_record_id_before, private.matched_through(import));
  up_to := least(import.last_record_id_before, private.stretch_end(
    import.dataset_id, array[import.generation - 1, import.restores_generation], import.swept_to,
    case when import.mode = 'rewrite' then private.conversion_weight(private.columns_retyped_by(import)) else 0 end
  ));
  perform private.add_step(import, case import.mode
    when 'rewrite' then private.sweep_rewrites(import, up_to)
    when 'restore' then private.sweep_restores(import, up_to)
    else private.sweep_removals(import, up_to)
  end);
  update private.imports set swept_to = nullif(up_to, last_record_id_before)
  where id = import.id
  returning * into import;
  return import;
end $$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
