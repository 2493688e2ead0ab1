-- A batch's lines that change older records. A short line may have a long record, so what a batch
-- cannot rewrite in its own step waits here, and finishing does it.

create type private.record_patch as (record_id bigint, line text, weight integer);

create table private.import_patches (
  import_id uuid,
  record_id bigint,
  line text not null,
  weight integer not null,
  primary key (import_id, record_id)
);
alter table private.import_patches enable row level security;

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

create function private.stage_patches(import private.imports, patches private.record_patch[])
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

create function private.stage_or_defer(import private.imports, patches private.record_patch[])
returns bigint[] language plpgsql set search_path = '' as $$
declare
  step integer := private.step_length(array(select weight from unnest(patches)));
begin
  insert into private.import_patches (import_id, record_id, line, weight)
  select import.id, record_id, line, weight from unnest(patches[step + 1:]);
  return private.stage_patches(import, patches[:step]);
end $$;

-- Stages a step's worth of the patches that wait, and returns whether there were any.
create function private.stage_deferred(import private.imports)
returns boolean language plpgsql set search_path = '' as $$
declare
  patches private.record_patch[];
begin
  select (array_agg(patch))[:private.step_length(array_agg((patch).weight))] into patches
  from (
    select (record_id, line, weight)::private.record_patch from private.import_patches
    where import_id = import.id order by record_id limit private.step_rows()
  ) as waiting (patch);
  if patches is null then
    return false;
  end if;

  delete from private.import_patches
  where import_id = import.id and record_id <= (patches[cardinality(patches)]).record_id;
  perform private.add_step(import, private.stage_patches(import, patches));
  return true;
end $$;
