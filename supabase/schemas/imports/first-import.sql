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
