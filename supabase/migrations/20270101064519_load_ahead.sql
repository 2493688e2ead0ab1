-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function public.read_records;

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- About 4 MB of records after a given id: {"next": id, "rows": [[id, cells], …]}. `next` is null on
-- the last page. It comes first, so that a client can ask for more before it has parsed the rows.
--   - `since` is the reader's place in the stream. The records then stay as they were before the
--     first large import after it; see private.holds.
--   - `spans` are the only ids wanted, as [[first, last], …] in rising order.
--   - `staged` takes in what a first import has not yet committed; see public.read_first_import.
create function public.read_records(
  dataset uuid, after bigint default 0, since bigint default null, spans jsonb default null,
  staged boolean default false
) returns json language plpgsql stable set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  present integer := private.readable_generation(dataset);
  wanted integer := coalesce(private.held_generation(dataset, since), greatest(present, staged::integer));
  parts text[] := '{}';
  part text;
  bytes integer := 0;
  -- Starts small and grows towards what still fits, so that wide rows cannot overshoot by much.
  part_size integer := 16;
begin
  while after is not null and bytes < 3600000 loop
    select '[' || string_agg(record_id::text || ',' || cells_json, '],[') || ']', max(record_id)
    into part, after
    from (
      select record_id, cells_json
      -- Under a policy, an index is given only plain comparisons. The offset keeps the casts apart.
      from (
        select greatest(after + 1, (pair -> 0)::bigint), (pair -> 1)::bigint
        from jsonb_array_elements(coalesce(spans, '[[1, 9e18]]')) as pair
        where (pair -> 1)::bigint > after offset 0
      ) as span (first, last)
      cross join lateral (
        select record_id, cells_json from private.records_in(dataset, wanted)
        where record_id between span.first and span.last
        order by record_id limit part_size
      ) as spanned
      limit part_size
    ) as page;
    parts := parts || part;
    bytes := bytes + octet_length(part);
    part_size := least(part_size * 8, 8192, 1 + part_size::bigint * (4000000 - bytes) / octet_length(part));
  end loop;
  return format('{"next": %s, "rows": [%s]}', coalesce(after::text, 'null'), array_to_string(parts, ','));
end $$;

-- A new dataset's first import only adds rows, with ids from 1, so a reader can load them while they
-- are written: with `read_records`, `since` 1 and `staged`. Answers {id, status, dataset}, where the
-- dataset's `row_count` is how many there are so far. Once `status` is "committed", that description
-- and those rows are the stream's first change. Answers null if anything else has happened to it.
create function public.read_first_import(dataset uuid)
returns jsonb language plpgsql stable set search_path = '' as $$
begin
  perform private.readable_generation(dataset);
  return (
    select jsonb_build_object('id', import.id, 'status', import.status, 'dataset', coalesce(
      first.change -> 'dataset',
      to_jsonb(jsonb_populate_record(null::public.datasets, to_jsonb(draft) || to_jsonb(stream)))
        || jsonb_build_object('columns', import.columns, 'row_count', import.added)
    ))
    from private.datasets as draft
    join private.streams as stream using (id)
    join private.imports as import on (import.workspace_id, import.dataset_id) = (draft.workspace_id, draft.id)
    left join private.changes as first on first.stream_id = draft.id and first.seq = 1
    where draft.id = dataset and import.generation = 1 and import.last_record_id_before = 0
      and case import.status
        when 'running' then stream.seq = 0
        when 'committed' then first.change #>> '{dataset,generation}' = '1'
      end
  );
end $$;

grant execute on function public.read_first_import to authenticated;
grant execute on function public.read_records to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
